package config

import (
	"path/filepath"

	"agentdeck/core/message"
)

// FanSetupKey is the key of [Fan.Setup].
const FanSetupKey = "fan.setup"

// Fan is the [fan] table.
type Fan struct {
	// Copy has patterns, from the top of a checkout, for the ignored files that each attempt gets.
	Copy []string `toml:"copy"`
	// Setup is a program and its arguments, which run in each new worktree before its agent.
	Setup []string `toml:"setup"`
}

func (f Fan) check() (key string, err error) {
	for _, pattern := range f.Copy {
		if !filepath.IsLocal(pattern) {
			return "fan.copy", message.New("config_path_not_in_repository",
				`{path:q} is not a path inside a repository; write it as in ".env" or "**/*.local"`, pattern)
		}
	}
	if len(f.Setup) == 0 {
		return "", nil
	}
	return FanSetupKey, checkCommand(f.Setup)
}
