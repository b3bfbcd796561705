// Package installed looks for programs on PATH, and asks them for their versions.
package installed

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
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
	cli := c.Named(name)
	program := Program{Path: Path(cli), Tested: cli.Tested}
	if c.Shipped(name) == nil {
		return Program{Path: program.Path}
	}
	if program.Path != "" {
		program.Version = Version(ctx, "", nil, program.Path, "--version")
	}
	return program
}

// Path returns where a CLI is on PATH, or "".
func Path(cli *catalog.CLI) string {
	for _, name := range cli.Process.Names {
		path, err := exec.LookPath(name)
		if err == nil && Is(cli, path) {
			return path
		}
	}
	return ""
}

// Is reports whether a program with one of a CLI's names is that CLI. Where other programs have the name too,
// it must lie where the CLI is installed, or be a script that may start it, or the CLI must have made its folder.
func Is(cli *catalog.CLI, path string) bool {
	if !cli.Process.SharesName() {
		return true
	}
	resolved, _ := filepath.EvalSymlinks(path) // a broken link is nobody's
	if cli.Process.Owns(resolved) {
		return true
	}
	if cli.Process.IsGeneric(path) {
		return false
	}
	if isScript(path) {
		return true
	}
	userHome, _ := os.UserHomeDir() // with none, the folder is not found
	_, err := os.Stat(cli.Home.Resolve(map[string]string{cli.Home.Env: os.Getenv(cli.Home.Env)}, userHome, userHome))
	return err == nil
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, _ = file.Read(start[:]) // a shorter file is none
	return string(start[:]) == "#!" || strings.EqualFold(filepath.Ext(path), ".cmd")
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
