package settings

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"agentdeck/core/quote"
)

// Command is the call that a CLI makes to AgentDeck.
type Command struct {
	Program, Provider string
	// Name is the hook's, if the CLI takes one.
	Name string
	// PowerShell runs it, and no POSIX shell.
	PowerShell bool
	// Holds makes it the call that waits for the inbox, and not the one that reports.
	Holds bool
}

// holdTimeout is how many seconds a CLI is asked to let that call wait: as long as the inbox holds a request.
const holdTimeout = "86400"

// Holding returns the call that waits for the inbox.
func (c Command) Holding() Command {
	c.Holds = true
	return c
}

// arguments are what marks a command as ours, wherever the program was.
func (c Command) arguments() string {
	if c.Holds {
		return "hold --hook " + c.Provider
	}
	return "report --hook " + c.Provider
}

// is reports whether a hook or status line runs c.
func (c Command) is(hook *hujson.Value) bool {
	return strings.Contains(text(member(hook, "command"))+" ", " "+c.arguments()+" ")
}

// standalone is silent and succeeds even if the program is gone, since a hook that fails may block a tool.
func (c Command) standalone() string {
	if c.PowerShell {
		return "try { & " + quote.PowerShell(c.Program) + " " + c.arguments() + " } catch {}; exit 0"
	}
	return quote.POSIX(filepath.ToSlash(c.Program)) + " " + c.arguments() + " 2>/dev/null || true"
}

// entry is the JSON that has a CLI run c.
func (c Command) entry() string {
	entry := `"type": "command", "command": ` + string(quoted(c.standalone()))
	if c.Name != "" {
		entry = `"name": ` + string(quoted(c.Name)) + ", " + entry
	}
	if c.Holds {
		entry += `, "timeout": ` + holdTimeout
	}
	return "{" + entry + "}"
}

// The parts of a chain. The line break ends any comment in the user's command.
const (
	chainStart  = `agentdeck_input=$(cat); printf '%s\n' "$agentdeck_input" | `
	chainMiddle = `; printf '%s\n' "$agentdeck_input" | (` + " "
	chainEnd    = "\n)"
)

// chain gives the same input to c and to the user's command, which stays verbatim and needs nothing of ours.
func (c Command) chain(theirs string) string {
	return chainStart + c.standalone() + chainMiddle + theirs + chainEnd
}

// unchain returns the user's part of a command. It fails if ours is there in a shape that we did not write.
func (c Command) unchain(command string) (theirs string, ok bool) {
	ours := `'(?:[^']|'\\'')*' ` + regexp.QuoteMeta(c.arguments()+" 2>/dev/null || true")
	chained := regexp.QuoteMeta(chainStart) + ours + regexp.QuoteMeta(chainMiddle) + `(.*)` + regexp.QuoteMeta(chainEnd)
	m := regexp.MustCompile(`(?s)^(?:` + ours + `|` + chained + `)$`).FindStringSubmatch(command)
	if m != nil {
		return m[1], true
	}
	return command, !strings.Contains(command, " "+c.arguments())
}
