package session

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func reading(host, home string, percent float64, at time.Time) Session {
	s := Session{Key: Key{Host: host}, Place: Place{Provider: "a", Home: home}}
	s.Limits = []Limit{{WindowMinutes: 300, UsedPercent: percent, At: at}}
	return s
}

func TestEachAccountIsListedOnceByItsNewestReading(t *testing.T) {
	s := Snapshot{Sessions: []Session{
		{Key: Key{Host: Local}, Place: Place{Provider: "a"}},
		reading(Local, "", 10, noon),
		reading(Local, "/work", 20, noon),
		reading(Local, "", 99.9, noon.Add(time.Minute)),
		reading(Local, "", 5, noon.Add(-time.Hour)),
		reading("build", "", 30, noon),
		{Key: Key{Host: Local}, Place: Place{Provider: "b"}},
	}}
	var got []string
	for _, l := range s.Limits() {
		got = append(got, fmt.Sprint(l.Account, ": ", l.Name(), " ", l.Percent()))
	}
	if want := []string{"a: 5-hour limit 99", "a (/work): 5-hour limit 20", "a@build: 5-hour limit 30"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAReadingIsNotBelievedPastItsWindow(t *testing.T) {
	for lasts, l := range map[time.Duration]Limit{
		time.Hour:      {UsedPercent: 90, At: noon, WindowMinutes: 300, ResetsAt: noon.Add(time.Hour)},
		5 * time.Hour:  {UsedPercent: 90, At: noon, WindowMinutes: 300},
		24 * time.Hour: {UsedPercent: 90, At: noon},
	} {
		if !l.NearlyUsed(noon.Add(lasts-time.Second)) || l.NearlyUsed(noon.Add(lasts)) {
			t.Errorf("%+v does not last for %v", l, lasts)
		}
	}
}
