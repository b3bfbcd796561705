package history

import (
	"testing"
	"time"
)

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 3, 10, 15, 0, 0, 0, time.FixedZone("", 8*60*60))
	for text, want := range map[string]string{
		"today":                "2026-03-10 00:00",
		"yesterday":            "2026-03-09 00:00",
		"7d":                   "2026-03-03 15:00",
		"90m":                  "2026-03-10 13:30",
		"2026-03-01":           "2026-03-01 00:00",
		"2026-03-01 14:30":     "2026-03-01 14:30",
		"2026-03-01T00:00:00Z": "2026-03-01 08:00",
	} {
		since, err := ParseSince(text, now)
		if got := since.In(now.Location()).Format("2006-01-02 15:04"); err != nil || got != want {
			t.Errorf("%s gives %s, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "7", "-3h", "d", "2026-02-30", "last week"} {
		if since, err := ParseSince(text, now); err == nil {
			t.Errorf("%q gives %v", text, since)
		}
	}
}
