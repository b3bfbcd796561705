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
	cli, match := c.identify(pid, args)
	if match == rules.Program {
		return []Process{{Process: p, CLI: cli}}
	}
	var below []Process
	for _, child := range proc.Children(pid) {
		below = append(below, c.scan(child, depth+1)...)
	}
	if match == rules.NoMatch {
		return below
	}
	for _, s := range below { // a launcher gives way to the program that it starts
		if s.CLI.Name == cli.Name && s.TTY == p.TTY && cli.Process.Match(proc.Args(s.PID)) == rules.Program {
			return []Process{s}
		}
	}
	return []Process{{Process: p, CLI: cli}}
}

// identify says which CLI a process is, and how surely.
func (c *Catalog) identify(pid int, args []string) (*CLI, rules.Match) {
	if marker.IsRelay(args) { // a label is meant for its program
		return nil, rules.NoMatch
	}
	if label := marker.Label(pid); session.ValidName(label) {
		cli := c.Named(label)
		return cli, max(rules.Script, cli.Process.Match(args))
	}
	for _, cli := range c.clis {
		match := cli.Process.Match(args)
		if match != rules.NoMatch && !cli.looksAlike(pid, args) {
			return cli, match
		}
	}
	return nil, rules.NoMatch
}

// looksAlike reports whether a process with the CLI's command line is another program of that name.
func (cli *CLI) looksAlike(pid int, args []string) bool {
	if len(cli.Process.Files)+len(cli.Process.ExceptFiles) == 0 {
		return false
	}
	script := cmdline.Script(args)
	if script <= 0 {
		return cli.Process.LooksAlike(rules.Program, args[0], proc.Executable(pid))
	}
	file := args[script]
	if !filepath.IsAbs(file) {
		file = filepath.Join(proc.Dir(pid), file)
	}
	if cli.Process.Owns(file) {
		return false
	}
	resolved, _ := filepath.EvalSymlinks(file) // a script in a container has no path here
	return cli.Process.LooksAlike(rules.Script, file, resolved)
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
	for _, cli := range c.clis {
		match, own := cli.Process.Runs(args)
		if match != rules.NoMatch {
			return lineage.CLI{Name: cli.Name, Script: match == rules.Script, Session: cli.Process.Match(args) != rules.NoMatch, Args: own}
		}
	}
	return lineage.CLI{}
}
