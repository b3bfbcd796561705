// Package fan gives one prompt to several agents, each in a git worktree of its own.
//
// The coordinator's [Registry] keeps the records, and starts, prompts and closes the agents. Git and
// the checks run in the command's own process, so that a fan lends nobody the coordinator's powers.
package fan

import (
	"path/filepath"
)

// MaxAttempts is the most that one fan has.
const MaxAttempts = 16

func within(top, dir string) bool {
	below, err := filepath.Rel(top, dir)
	return err == nil && filepath.IsLocal(below)
}
