package discover

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/input"
	"agentdeck/providers/marker"
	"agentdeck/providers/nesting"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// update takes a reading of the agent's process and panes that it is in, and posts its place if that has changed.
func (a *agent) update(p proc.Process, entered ...location) {
	a.updateWith(p, func(locations []location) []location {
		for _, l := range entered {
			locations = append(slices.DeleteFunc(locations, l.samePane), l)
		}
		return locations
	})
}

// leave notes that a pane is gone. An agent that outlives it stays, without it.
func (a *agent) leave(gone location) {
	p, err := proc.Again(a.Key)
	if err != nil {
		return
	}
	a.updateWith(p, func(locations []location) []location { return slices.DeleteFunc(locations, gone.samePane) })
}

// refresh is [agent.update] with a new reading of the process. It reports whether that may still be there.
func (a *agent) refresh(entered ...location) bool {
	p, err := proc.Again(a.Key)
	if err == nil {
		a.update(p, entered...)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.ended && !errors.Is(err, proc.ErrGone)
}

func (a *agent) updateWith(p proc.Process, edit func([]location) []location) {
	dir := proc.Dir(p.PID)
	var branch string
	if a.Thread == "" { // the folder of a process with several sessions is none of theirs
		branch = a.branch.Read(proc.HostPath(p.PID, dir), func() { a.refresh() })
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.App == "" { // a pane that an app was started from shows none of its sessions
		a.locations = edit(a.locations)
	}
	sortInnermostFirst(a.locations, p.PID)
	a.layout = nesting.Layout{}
	if len(a.locations) > 0 {
		a.layout = nesting.Of(p, a.locations[0].TTY)
	}
	a.foreground = p.Foreground && !p.Stopped
	a.noteForeground(p, a.foreground && !a.ended)

	place := a.place
	if place.Provider == "" {
		place = a.firstPlace()
	}
	place.Dir = cmp.Or(dir, place.Dir)
	place.Branch = branch
	place.Suspended = p.Stopped
	setLocations(&place, a.locations)
	place.Can, place.NoKeys = a.abilities(place.Terminal)
	if place.Terminal != a.place.Terminal {
		a.forgetScreenLocked()
		a.readSoon()
	}
	if !reflect.DeepEqual(place, a.place) {
		a.place = place
		a.postLocked(session.Update{Place: &place})
		a.checkCallSoon()
	}
}

// readSoon has the pane that now shows the agent read, where that is one which it was in already.
func (a *agent) readSoon() {
	if a.place.HasScreen() && len(a.locations) > 0 {
		a.locations[0].monitor.requestRead(a.locations[0].ID)
	}
}

// firstPlace returns the part of the agent's place that never changes.
func (a *agent) firstPlace() session.Place {
	place := session.Place{Provider: a.name, App: a.App, Seen: time.Now(), Script: a.selfReported && !a.isPersonsShell()}
	if !a.detached && marker.InAuto(a.PID) {
		place.Mode = session.Auto
	}
	rule := a.cli().Home
	if rule.Default != "" && a.Home != rule.Resolve(nil, "", a.d.options.Load().Home) {
		place.Home = a.Home
	}
	return place
}

// isPersonsShell reports whether the session is a shell in which the person has run "agentdeck report".
func (a *agent) isPersonsShell() bool { return a.selfReported && cmdline.IsInteractiveShell(a.Args) }

// noteForeground tells the log whether the agent, whose process is p, holds its terminal.
func (a *agent) noteForeground(p proc.Process, holds bool) {
	if a.detached || a.App != "" || a.isPersonsShell() {
		return
	}
	changed := a.d.Foreground.Note(p, a.name, holds && p.TTY != "")
	if changed {
		a.d.group.Go(a.d.saveForeground)
	}
}

// abilities lists what the agent's terminal allows, whatever the state. noKeys says why a control is missing that its CLI has.
func (a *agent) abilities(ref session.TerminalRef) (can []session.Op, noKeys string) {
	clis := a.d.catalog()
	if !a.detached || a.App != "" {
		can = append(can, session.OpFocus)
	}
	if clis.PromptRule(a.name) != nil && ref.TakesKeys {
		var typed []session.Op
		typed, noKeys = input.Controls(clis, a.name, a.firstBindings(), a.layout)
		can = append(can, typed...)
	}
	cli := clis.Named(a.name)
	_, stops := cli.Provider.(provider.Stopper)
	endsWithItsTurn := stops && a.Thread != "" && a.App == ""
	if endsWithItsTurn || a.ownsProcess(cli, a.Args) {
		can = append(can, session.OpClose)
	}
	return can, noKeys
}

func (a *agent) terminal() session.TerminalRef {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.place.Terminal
}

func (a *agent) hasScreen() bool { return !a.terminal().IsZero() }

func (a *agent) inForeground() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.foreground
}
