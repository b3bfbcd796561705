package providers

import (
	"strings"

	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
)

// labelVariable names the CLI of a process that a wrapper or a container disguises.
const labelVariable = "AGENTDECK_AGENT"

// maxDepth bounds the walk below a pane.
const maxDepth = 12

// sighting is a process that is an agent.
type sighting struct {
	proc.Process
	cli *cli
	// volunteer is set if nothing but its own report says so.
	volunteer bool
}

// scan returns the topmost agents at or below pid. What an agent starts is its helper, and no session.
func (c *Catalog) scan(pid, depth int) []sighting {
	p, err := proc.Stat(pid)
	if err != nil || depth > maxDepth {
		return nil
	}
	args := proc.Args(pid)
	if supervises(args) {
		return nil
	}
	k, match := c.identify(pid, args)
	if match == rules.Program {
		return []sighting{{Process: p, cli: k}}
	}
	var below []sighting
	for _, child := range proc.Children(pid) {
		below = append(below, c.scan(child, depth+1)...)
	}
	if match == rules.NoMatch {
		return below
	}
	for _, s := range below { // a launcher gives way to the program that it starts
		if s.cli.Name == k.Name && s.TTY == p.TTY && k.Process.Match(proc.Args(s.PID)) == rules.Program {
			return []sighting{s}
		}
	}
	return []sighting{{Process: p, cli: k}}
}

func labelOf(pid int) string { return strings.ToLower(proc.Env(pid, labelVariable)[labelVariable]) }

// identify says which CLI a process is, and how surely.
func (c *Catalog) identify(pid int, args []string) (*cli, rules.Match) {
	if label := labelOf(pid); rules.ValidName(label) {
		k := c.named(label)
		return k, max(rules.Script, k.Process.Match(args))
	}
	for _, k := range c.clis {
		if match := k.Process.Match(args); match != rules.NoMatch {
			return k, match
		}
	}
	return nil, rules.NoMatch
}
