package config

import (
	"strings"
	"testing"
	"time"
)

func TestHistoryKeep(t *testing.T) {
	for value, want := range map[string]time.Duration{`"7d"`: 7 * 24 * time.Hour, `"36h"`: 36 * time.Hour, `"0"`: 0} {
		c, err := load(t, "[history]\nkeep = "+value)
		if err != nil || c.History.Keep.Duration != want {
			t.Errorf("%s gives %v, %v", value, c.History.Keep, err)
		}
	}
	for _, value := range []string{`"90"`, `90`, `"-1d"`, `""`, `"forever"`, `"999999999d"`} {
		_, err := load(t, "[history]\nkeep = "+value)
		if err == nil || !strings.Contains(err.Error(), `"90d"`) {
			t.Errorf("%s gives %v", value, err)
		}
	}
}
