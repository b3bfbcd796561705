package catalog

import (
	"path/filepath"

	"agentdeck/core/session"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/lineage"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
)

// maxDepth bounds the walk below a pane.
const maxDepth = 12

// Scan returns the topmost agents at or below pid. What an agent starts is its helper, and no session.
func (c *Catalog) Scan(pid int) []Process { return c.scan(pid, 0) }

func (c *Catalog) scan(pid, depth int) []Process {
	p, err := proc.Stat(pid)
	if err != nil || depth > maxDepth {
		return nil
	}
	args := proc.Args(pid)
	if marker.IsSupervisor(args) {
		return nil
	}
	k, match := c.identify(pid, args)
	if match == rules.Program {
		return []Process{{Process: p, CLI: k}}
	}
	var below []Process
	for _, child := range proc.Children(pid) {
		below = append(below, c.scan(child, depth+1)...)
	}
	if match == rules.NoMatch {
		return below
	}
	for _, s := range below { // a launcher gives way to the program that it starts
		if s.CLI.Name == k.Name && s.TTY == p.TTY && k.Process.Match(proc.Args(s.PID)) == rules.Program {
			return []Process{s}
		}
	}
	return []Process{{Process: p, CLI: k}}
}

// identify says which CLI a process is, and how surely.
func (c *Catalog) identify(pid int, args []string) (*CLI, rules.Match) {
	if marker.IsRelay(args) { // a label is meant for its program
		return nil, rules.NoMatch
	}
	if label := marker.Label(pid); session.ValidName(label) {
		k := c.Named(label)
		return k, max(rules.Script, k.Process.Match(args))
	}
	for _, k := range c.clis {
		match := k.Process.Match(args)
		if match != rules.NoMatch && !k.looksAlike(pid, args) {
			return k, match
		}
	}
	return nil, rules.NoMatch
}

// looksAlike reports whether a process with the CLI's command line is another program of that name.
func (k *CLI) looksAlike(pid int, args []string) bool {
	if len(k.Process.Files)+len(k.Process.ExceptFiles) == 0 {
		return false
	}
	script := cmdline.Script(args)
	if script <= 0 {
		return k.Process.LooksAlike(rules.Program, args[0], proc.Executable(pid))
	}
	file := args[script]
	if !filepath.IsAbs(file) {
		file = filepath.Join(proc.Dir(pid), file)
	}
	if k.Process.Owns(file) {
		return false
	}
	resolved, _ := filepath.EvalSymlinks(file) // a script in a container has no path here
	return k.Process.LooksAlike(rules.Script, file, resolved)
}

// Process is a process that is an agent.
type Process struct {
	proc.Process
	CLI *CLI
}

// Lineage reads a process and its ancestors, with the CLI that each runs. It is empty if the process has exited.
func (c *Catalog) Lineage(pid int) lineage.Chain {
	chain := lineage.Read(pid)
	for i := range chain {
		if proc.PredatesTest(chain[i].PID) { // an agent may be running the tests
			continue
		}
		cli := c.Recognize(chain[i].Args)
		if cli.Name != "" && !c.Named(cli.Name).looksAlike(chain[i].PID, chain[i].Args) {
			chain[i].CLI = cli
		}
	}
	return chain
}

// Recognize says which CLI a command line runs, if any.
func (c *Catalog) Recognize(args []string) lineage.CLI {
	for _, k := range c.clis {
		match, own := k.Process.Runs(args)
		if match != rules.NoMatch {
			return lineage.CLI{Name: k.Name, Script: match == rules.Script, Session: k.Process.Match(args) != rules.NoMatch, Args: own}
		}
	}
	return lineage.CLI{}
}
