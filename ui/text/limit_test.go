package text

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestALimitTellsItsResetAndAgeAndNoFigureOnceThatIsStale(t *testing.T) {
	read := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	l := session.AccountLimit{
		Account: session.Account{Provider: "agent", Host: session.Local},
		Limit:   session.Limit{WindowMinutes: 7 * 24 * 60, UsedPercent: 93.7, At: read, ResetsAt: read.Add(26 * time.Hour)},
	}
	for after, want := range map[time.Duration]string{
		time.Minute:    "agent: 7-day limit 93% used, as of 1m00s ago; resets at Jan 5 15:00, in 1d01h",
		25 * time.Hour: "agent: 7-day limit 93% used, as of 1d01h ago; resets at 15:00, in 1h00m",
		26 * time.Hour: "agent: 7-day limit has reset since it was last read, 1d02h ago",
	} {
		if got := Limit(l, read.Add(after).In(time.FixedZone("", 3600))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
