// Package installed looks for programs on PATH, and asks them for their versions.
package installed

import (
	"cmp"
	"context"
	"os/exec"
	"strings"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/providers/catalog"
	"agentdeck/providers/multiplexer"
)

// Program is a CLI, or tmux, as it is installed.
type Program struct {
	// Path is empty if it is not on PATH, and Version if it gives none.
	Path, Version string
	// Tested is the version that AgentDeck was checked against, if any.
	Tested string
}

// Tmux looks for tmux.
func Tmux(ctx context.Context) Program {
	path, err := multiplexer.Program()
	if err != nil {
		return Program{}
	}
	return Program{Path: path, Version: Version(ctx, "", nil, path, "-V")}
}

// CLI looks for a CLI. Only a built-in one is run, since only those are known to take --version.
func CLI(ctx context.Context, c *catalog.Catalog, name string) Program {
	k := c.Named(name)
	for _, file := range k.Process.Names {
		path, err := exec.LookPath(file)
		if err != nil {
			continue
		}
		if k.RulesOnly() {
			return Program{Path: path}
		}
		return Program{Path: path, Version: Version(ctx, "", nil, path, "--version"), Tested: k.Tested}
	}
	return Program{Tested: k.Tested}
}

// versionWithin is how long a program may take to say its version.
const versionWithin = 20 * time.Second

var versionNumber = lazy.Regexp(`\d+(\.\d+)+[a-z]?`)

// Version runs a command, and returns the version that it prints, or "". A wrapper
// may first print that of something else, so the last line that has one counts.
func Version(ctx context.Context, dir string, env []string, argv ...string) string {
	ctx, cancel := context.WithTimeout(ctx, versionWithin)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = env
	cmd.WaitDelay = time.Second
	out, _ := cmd.Output() // a failure gives no version
	var found string
	for line := range strings.Lines(string(out)) {
		found = cmp.Or(versionNumber().FindString(line), found)
	}
	return found
}
