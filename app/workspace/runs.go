package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/host"

	"agentdeck/app/store"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/launch"
	"agentdeck/providers/proc"
)

const (
	// maxRuns is how many runs are kept.
	maxRuns = 300
	// lostFor is how long a lost run is still offered beside those lost after it.
	lostFor = 24 * time.Hour
	// shutdownTakes is how long before AgentDeck an agent may be ended by the same shutdown.
	shutdownTakes = 10 * time.Second
)

// load reads the stored runs, and works out what became of them while AgentDeck was not running. It must be called first.
func (l *Launcher) load() error {
	leftovers, _ := filepath.Glob(filepath.Join(l.paths.Launch(), scriptPrefix+"*")) // from a crash
	for _, dir := range leftovers {
		abandonScript(dir)
		_ = os.RemoveAll(dir)
	}
	runs, err := l.store.Runs()
	if err != nil {
		return err
	}
	l.runs = judgeRuns(runs, downtime{booted: bootTime(), alive: proc.Alive, exited: l.exitedByItself})
	return nil
}

// bootTime returns when the machine, or the container that we are in, started.
func bootTime() time.Time {
	seconds, _ := host.BootTime() // with none, no restart is noticed
	booted := time.Unix(int64(seconds), 0)
	if first := proc.FirstStart(); first.After(booted) {
		return first
	}
	return booted
}

// downtime tells what happened while AgentDeck was not running.
type downtime struct {
	booted time.Time
	alive  func(session.Key) bool
	// exited reports whether a run's agent is known to have exited by itself.
	exited func(store.Run) bool
}

// statusAfter returns a run's status now, given the one that was stored.
func (d downtime) statusAfter(run store.Run) store.RunStatus {
	rebooted := d.booted.After(run.At)
	switch {
	case run.Status == store.Stopped && rebooted:
		return store.Lost
	case run.Status == store.Stopped:
		return store.Ended
	case run.Status != store.Live:
		return run.Status
	case !rebooted && d.alive(run.Key):
		return store.Live
	case d.exited(run):
		return store.Ended
	}
	tmuxDied := run.Server.PID != 0 && !d.alive(run.Server)
	if rebooted || tmuxDied {
		return store.Lost
	}
	return store.Missed
}

// judgeRuns gives each run its status after a downtime. If some have died
// in it, those that died more than [lostFor] before them are no longer offered.
func judgeRuns(runs []store.Run, d downtime) []store.Run {
	reopenable := func(s store.RunStatus) bool { return s == store.Lost || s == store.Missed }
	judged := slices.Clone(runs)
	var latestDeath time.Time
	for i, run := range runs {
		judged[i].Status = d.statusAfter(run)
		diedMeanwhile := reopenable(judged[i].Status) && !reopenable(run.Status)
		if diedMeanwhile && run.At.After(latestDeath) {
			latestDeath = run.At
		}
	}
	for i, run := range runs {
		if reopenable(run.Status) && latestDeath.Sub(run.At) > lostFor {
			judged[i].Status = store.Ended
		}
	}
	return judged
}

// Run notes which conversations are open, and where, until ctx ends.
func (l *Launcher) Run(ctx context.Context) {
	defer l.watching.Wait()
	defer l.stopped.Store(true)
	l.watching.Go(func() { l.countLost(ctx) })
	l.watching.Go(func() { wake.RetryOnSignal(ctx, l.saveFailed, l.lockAndSave) })
	l.recount.Notify()
	type place struct {
		key                           session.Key
		conversation, dir, pane, name string
	}
	var last []place
	var known panes
	for status, err := range l.deck.Follow(ctx) {
		places := []place{}
		live := status.Live()
		for _, s := range live {
			places = append(places, place{key: s.Key, conversation: s.Conversation, dir: s.Dir, pane: s.Pane, name: s.Name})
		}
		changed := last == nil || !slices.Equal(places, last)
		if err == nil && changed {
			last = places
			known = l.track(context.WithoutCancel(ctx), known, live) // AgentDeck may be ending with the same tmux
		}
	}
	l.updateRuns(func(old []store.Run) []store.Run { return markStopped(old, time.Now()) })
}

// track brings the runs up to date with the live sessions, and returns their panes.
func (l *Launcher) track(ctx context.Context, before panes, live []session.Session) panes {
	died := l.diedWithTmux(ctx, before, live)
	known := before.update(ctx, live)
	live = l.restoreNames(live)
	l.updateRuns(func(old []store.Run) []store.Run {
		return mergeRuns(old, liveRuns(live, known, time.Now()), died, time.Now())
	})
	l.forgetExits(l.currentRuns())
	l.nameWindows(ctx, live)
	return known
}

// setProfiles gives live runs the profile that started them, even if a wrapper has cleaned their environment. It needs the lock.
func (l *Launcher) setProfiles(runs []store.Run) {
	l.windows = slices.DeleteFunc(l.windows, func(w openWindow) bool { return !proc.Exists(w.pid) })
	for _, w := range l.windows {
		for i, run := range runs {
			if run.Status == store.Live && run.Key.Thread == "" && proc.Descends(run.Key, w.pid) {
				runs[i].Profile = cmp.Or(w.profile, run.Profile)
			}
		}
	}
}

func (l *Launcher) currentRuns() []store.Run {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.runs
}

// updateRuns replaces the runs with the new slice that edit returns, and saves them. edit is called with the lock held.
func (l *Launcher) updateRuns(edit func([]store.Run) []store.Run) {
	l.mu.Lock()
	defer l.mu.Unlock()
	runs := edit(l.runs)
	l.setProfiles(runs)
	l.recountIfChanged(l.runs, runs)
	l.runs = runs
	if err := l.save(); err != nil {
		l.saveFailed.Notify()
	}
}

// save stores the runs, and shows a failure as a problem. It needs the lock.
func (l *Launcher) save() error {
	err := l.store.SaveRuns(l.runs)
	l.deck.SetProblem("runs", err)
	return err
}

func (l *Launcher) lockAndSave() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.save()
}

func isLocal(s *session.Session) bool { return s.Host == session.Local }

// newRun returns the run of a live session.
func newRun(s *session.Session) store.Run {
	run := store.Run{
		Past:   session.Past{Provider: s.Provider, ID: s.Conversation, Dir: s.Dir, Home: s.Home},
		Key:    s.Key,
		Status: store.Live,
		Name:   s.Name,
	}
	if s.Thread != "" { // a shared process has the variables of whoever started it
		return run
	}
	profile, resumed := launch.Origin(s.Key)
	run.Profile = profile
	run.ID = cmp.Or(run.ID, resumed)
	return run
}

// liveRuns returns a run for each session that could be resumed, in their order.
func liveRuns(sessions []session.Session, known panes, now time.Time) []store.Run {
	var runs []store.Run
	for i := range sessions {
		s := &sessions[i]
		if !isLocal(s) || s.Task != "" || s.PID == 0 { // a lone question has no process
			continue
		}
		// An app reopens its own sessions. One that the person put in a container must not come back outside it.
		containedByThePerson := known[s.Key].Script == 0 && proc.InnerPID(s.PID) != 0
		if s.App != "" || containedByThePerson {
			continue
		}
		run := newRun(s)
		run.At = now
		run.Server = known[s.Key].Server
		run.Script = known[s.Key].Script
		runs = append(runs, run)
	}
	return runs
}

// mergeRuns returns the live runs, newest first, and then the old runs of other conversations.
// An old run that was live has ended now, or if its agent is among died, is lost.
func mergeRuns(old, live []store.Run, died []session.Key, now time.Time) []store.Run {
	lastArrival := 0
	for _, run := range old {
		lastArrival = max(lastArrival, run.Arrival)
	}
	var current []store.Run
	for _, run := range live {
		run = inherit(run, old)
		if run.Arrival == 0 {
			lastArrival++
			run.Arrival = lastArrival
		}
		current = append(current, run)
	}
	slices.Reverse(current)

	var past []store.Run
	for _, run := range old {
		if slices.ContainsFunc(current, func(other store.Run) bool { return sameConversation(run, other) }) {
			continue
		}
		if run.Status == store.Live {
			run.At = now
			run.Status = store.Ended
			if slices.Contains(died, run.Key) {
				run.Status = store.Lost
			}
		}
		past = append(past, run)
	}
	merged := slices.Concat(current, past)
	return merged[:min(len(merged), maxRuns)]
}

// sameConversation compares two runs by their conversation's id, or where the CLI gives none, by their folder.
func sameConversation(a, b store.Run) bool {
	if a.Provider != b.Provider || a.ID != b.ID {
		return false
	}
	return a.ID != "" || a.Dir == b.Dir
}

// inherit fills in a live run from its earlier entry, if it has one. That is the entry
// of its process, or for a turn that has outlived its process, of its conversation.
func inherit(run store.Run, old []store.Run) store.Run {
	i := slices.IndexFunc(old, func(other store.Run) bool {
		sameThread := run.Key.Thread != "" && other.Provider == run.Provider && other.ID == run.ID
		return other.Key == run.Key || sameThread
	})
	if i < 0 {
		return run
	}
	earlier := old[i]
	run.Arrival = earlier.Arrival
	run.ID = cmp.Or(run.ID, earlier.ID) // an agent that is ending may no longer tell
	run.Profile = cmp.Or(run.Profile, earlier.Profile)
	if run.Server.PID == 0 {
		run.Server = earlier.Server
		run.Script = earlier.Script
	}
	return run
}

// markStopped is for when AgentDeck ends. It marks the runs that ended just before, since one shutdown may have ended both.
func markStopped(runs []store.Run, now time.Time) []store.Run {
	runs = slices.Clone(runs)
	for i, run := range runs {
		if run.Status == store.Ended && now.Sub(run.At) < shutdownTakes && !proc.Alive(run.Key) {
			runs[i].Status = store.Stopped
		}
	}
	return runs
}
