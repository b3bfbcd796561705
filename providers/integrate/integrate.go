// Package integrate edits the content of a CLI's settings, so that the CLI tells AgentDeck more.
package integrate

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"

	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/settings"
)

// Integration is the change to one file that lets a CLI say more. Its methods
// take the file's content, or nil if there is no file, and do no I/O.
type Integration struct {
	provider.Integration
	Provider string
	// Homes are the CLI's folders that the file serves.
	Homes []string

	command     settings.Command
	mainProgram string
}

// Programs are the paths of AgentDeck's executables.
type Programs struct {
	// Main has all commands. Hook has only report, hold and run, unless it is Main.
	Main, Hook string
	// Hold is Hook if inbox.hold names the CLI, and otherwise empty.
	Hold string
}

// List returns a CLI's integration for each of its homes, or nil if it has none.
func List(c *catalog.Catalog, name string, homes []string, userHome string, programs Programs) (all []Integration) {
	integrator, ok := c.Named(name).Provider.(provider.Integrator)
	if !ok {
		return nil
	}
	for _, home := range homes {
		site := provider.Site{Home: home, UserHome: userHome, Program: programs.Main, HoldProgram: programs.Hold, Getenv: os.Getenv}
		first := integrator.Integration(site)
		for _, in := range append([]provider.Integration{first}, first.Also...) {
			if i := slices.IndexFunc(all, func(other Integration) bool { return other.Path == in.Path }); i >= 0 {
				all[i].Homes = append(all[i].Homes, home)
				continue
			}
			command := settings.Command{
				Program:    programs.Hook,
				Provider:   name,
				Name:       in.HookName,
				PowerShell: in.PowerShell && runtime.GOOS == "windows",
				Flat:       in.FlatHooks,
			}
			all = append(all, Integration{Integration: in, Provider: name, Homes: []string{home}, command: command, mainProgram: programs.Main})
		}
	}
	return all
}

// In reports whether the file holds the integration, in this or another version.
func (in Integration) In(data []byte) bool {
	if in.Content != nil {
		return bytes.Contains(data, []byte(provider.Mark))
	}
	return settings.Runs(data, in.command) || settings.Runs(data, in.command.Holding())
}

// Current reports whether the file holds all of the integration, and calls one of this AgentDeck's executables.
func (in Integration) Current(data []byte) bool {
	for _, program := range []string{in.command.Program, in.mainProgram} {
		in.command.Program = program
		added, err := in.Add(data)
		if err == nil && bytes.Equal(added, data) {
			return true
		}
	}
	return false
}

// Add returns the file with the integration in it.
func (in Integration) Add(data []byte) ([]byte, error) {
	added, err := in.addReports(data)
	if err != nil || in.HoldEvent == "" {
		return added, err
	}
	return settings.AddHooks(added, in.command.Holding(), []string{in.HoldEvent})
}

func (in Integration) addReports(data []byte) ([]byte, error) {
	switch {
	case in.StatusLine:
		return settings.ChainStatusLine(data, in.command)
	case in.Hooks != nil:
		return settings.AddHooks(data, in.command, in.Hooks)
	case data != nil && !in.In(data):
		return nil, errors.New("AgentDeck did not write it; move it away first")
	}
	return in.Content, nil
}

// Hide returns the file with a mark in place of all that AgentDeck did not write and that can be a secret.
func (in Integration) Hide(data []byte) []byte {
	if in.Content == nil {
		return settings.Hide(data, in.command, in.command.Holding())
	}
	ours := slices.Collect(bytes.Lines(in.Content))
	var shown []byte
	for line := range bytes.Lines(data) {
		if !slices.ContainsFunc(ours, func(own []byte) bool { return bytes.Equal(own, line) }) {
			line = []byte(settings.Hidden + "\n")
		}
		shown = append(shown, line...)
	}
	return shown
}

// Remove returns the file without the integration, or nil if the whole file is
// ours. So is one that installing created, while nothing else is in it.
func (in Integration) Remove(data []byte, created bool) (left []byte, err error) {
	switch {
	case data == nil:
	case in.StatusLine:
		left, err = settings.UnchainStatusLine(data, in.command)
	case in.Hooks != nil:
		left, err = settings.RemoveHooks(data, in.command)
	}
	if err == nil && settings.Runs(left, in.command.Holding()) { // whatever inbox.hold says by now
		left, err = settings.RemoveHooks(left, in.command.Holding())
	}
	switch {
	case err == nil && !in.In(data):
		return data, nil
	case created && settings.Blank(left):
		return nil, err
	}
	return left, err
}
