package zone

import (
	"time"

	"golang.org/x/sys/windows"
)

func current() *time.Location {
	const daylight = 2 // TIME_ZONE_ID_DAYLIGHT
	var info windows.Timezoneinformation
	season, err := windows.GetTimeZoneInformation(&info)
	if err != nil {
		return time.Local
	}
	minutesWest := info.Bias + info.StandardBias
	if season == daylight {
		minutesWest = info.Bias + info.DaylightBias
	}
	return time.FixedZone("Local", -int(minutesWest)*60)
}
