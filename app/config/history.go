package config

import (
	"time"

	"agentdeck/core/history"
	"agentdeck/core/message"
)

// History is the [history] table.
type History struct {
	Keep Retention `toml:"keep"`
}

func defaultHistory() History { return History{Keep: Retention{Duration: 90 * 24 * time.Hour}} }

// Retention is how long something is kept. Zero keeps none.
type Retention struct{ time.Duration }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Retention) UnmarshalText(text []byte) error {
	length, ok := history.ParseLength(string(text))
	if !ok {
		return message.New("config_bad_retention",
			`{value:q} is not a length of time; write it as in "90d" or "12h", or "0" to keep none`, string(text))
	}
	r.Duration = length
	return nil
}
