package config

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"agentdeck/core/message"
)

// Delegate is the [delegate] table.
type Delegate struct {
	// Default is the provider or profile that does a task which names none.
	Default string `toml:"default"`
	// MaxTasks is how many may run at once.
	MaxTasks int  `toml:"max_tasks"`
	Timeout  Span `toml:"timeout"`
	// StallAfter is how long a task may print nothing before its status warns.
	StallAfter Span `toml:"stall_after"`
	// Keep is how long a finished task's output is kept, and is zero unless the user says.
	Keep Span `toml:"keep"`
	// Allow has the tools that run without approval in SAFE: by provider, in its CLI's own words.
	Allow map[string][]string `toml:"allow"`
}

func defaultDelegate() Delegate {
	return Delegate{MaxTasks: 20, Timeout: Span{Duration: 30 * time.Minute}, StallAfter: Span{Duration: 2 * time.Minute}}
}

// Expired reports whether a task that ended so long ago is to be deleted. Only the user's own limit takes one whose result is unread.
func (d Delegate) Expired(age time.Duration, unread bool) bool {
	const week = 7 * 24 * time.Hour
	if d.Keep.Duration > 0 {
		return age > d.Keep.Duration
	}
	return age > week && !unread
}

// checkDelegate returns the first key of the [delegate] table that makes no sense, and why.
func (c Config) checkDelegate(checkProvider func(string) error) (key string, err error) {
	d := c.Delegate
	_, isProfile := c.Profiles[d.Default]
	if d.Default != "" && !isProfile {
		if err := checkProvider(d.Default); err != nil {
			return "delegate.default", err
		}
	}
	if d.MaxTasks < 1 {
		return "delegate.max_tasks", message.New("config_below_one", "{value} is out of range; use 1 or more", d.MaxTasks)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Allow)) {
		err := checkProvider(name)
		for i, tool := range d.Allow[name] {
			if strings.TrimSpace(tool) == "" || tool[0] == '-' || strings.ContainsFunc(tool, unicode.IsControl) {
				err = message.New("config_bad_tool", "entry {entry} is not the name of a tool", i+1)
			}
		}
		if err != nil {
			return "delegate.allow." + name, err
		}
	}
	return "", nil
}
