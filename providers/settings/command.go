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
	// Flat is set if an event lists its hooks with no groups around them, in a file that needs a version.
	Flat bool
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
		return "try { " + c.inPowerShell() + " } catch {}; exit 0"
	}
	return quote.POSIX(filepath.ToSlash(c.Program)) + " " + c.arguments() + " 2>/dev/null || true"
}

func (c Command) inPowerShell() string {
	return "& " + quote.PowerShell(c.Program) + " " + c.arguments()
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

// chainForm is how one shell gives the same input to two commands. The line break in its end closes any comment in the second.
type chainForm struct {
	start, middle, end string
	// standalone and call are patterns for our command, alone and in a chain. ARGUMENTS stands for its arguments.
	standalone, call string
}

const (
	posixCall      = `'(?:[^']|'\\'')*' ARGUMENTS 2>/dev/null \|\| true`
	powerShellCall = `& '(?:[^']|'')*' ARGUMENTS`
)

var (
	posixChain = chainForm{
		start:  `agentdeck_input=$(cat); printf '%s\n' "$agentdeck_input" | `,
		middle: `; printf '%s\n' "$agentdeck_input" | (` + " ",
		end:    "\n)",

		standalone: posixCall,
		call:       posixCall,
	}
	// Only another PowerShell gives a whole script an input, as the CLI would have.
	powerShellChain = chainForm{
		start: `$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); ` +
			`$agentdeck_input = [IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd(); try { $agentdeck_input | `,
		middle: ` } catch {}; $agentdeck_input | & (Get-Process -Id $PID).Path -NoProfile -InputFormat Text -OutputFormat Text -Command { `,
		end:    "\n}",

		standalone: `try \{ ` + powerShellCall + ` \} catch \{\}; exit 0`,
		call:       powerShellCall,
	}
)

// chain gives the same input to c and to the user's command, which stays verbatim and needs nothing of ours.
func (c Command) chain(theirs string) string {
	if c.PowerShell {
		return powerShellChain.start + c.inPowerShell() + powerShellChain.middle + theirs + powerShellChain.end
	}
	return posixChain.start + c.standalone() + posixChain.middle + theirs + posixChain.end
}

// unchain returns the user's part of a command, for either shell. It fails if ours is there in a shape that we did not write.
func (c Command) unchain(command string) (theirs string, ok bool) {
	for _, form := range []chainForm{posixChain, powerShellChain} {
		chained := regexp.QuoteMeta(form.start) + form.call + regexp.QuoteMeta(form.middle) + `(.*)` + regexp.QuoteMeta(form.end)
		pattern := strings.ReplaceAll(`(?s)^(?:`+form.standalone+`|`+chained+`)$`, "ARGUMENTS", regexp.QuoteMeta(c.arguments()))
		if m := regexp.MustCompile(pattern).FindStringSubmatch(command); m != nil {
			return m[1], true
		}
	}
	return command, !strings.Contains(command, " "+c.arguments())
}
