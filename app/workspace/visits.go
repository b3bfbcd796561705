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
	"agentdeck/providers"
)

const (
	maxVisits = 300
	// lostFor is how long a lost visit is still offered beside those lost after it.
	lostFor = 24 * time.Hour
	// shutdownTakes is how long before AgentDeck an agent may be ended by the same shutdown.
	shutdownTakes = 10 * time.Second
	// saveAgainAfter is the wait after the store could not be written.
	saveAgainAfter = 2 * time.Second
)

// Load takes up what the last run left. It must be called first.
func (l *Launcher) Load() error {
	left, _ := filepath.Glob(filepath.Join(l.Paths.Launch(), ticketPrefix+"*")) // by a crash
	for _, dir := range left {
		_ = os.RemoveAll(dir)
	}
	visits, err := l.Store.Visits()
	seconds, _ := host.BootTime() // with none, no restart is noticed
	booted := time.Unix(int64(seconds), 0)
	if first := providers.FirstProcessStart(); first.After(booted) {
		booted = first
	}
	l.visits = settle(visits, absence{booted: booted, alive: providers.Alive, exited: l.exitedByItself})
	l.recount = make(chan struct{}, 1)
	return err
}

// absence tells what happened while AgentDeck was not running.
type absence struct {
	booted time.Time
	alive  func(session.Key) bool
	// exited reports whether a visit's agent is known to have exited by itself.
	exited func(store.Visit) bool
}

// fate returns what has become of a visit meanwhile.
func (a absence) fate(v store.Visit) store.Fate {
	restarted := a.booted.After(v.At)
	switch {
	case v.Fate == store.Stopped && restarted:
		return store.Lost
	case v.Fate == store.Stopped:
		return store.Ended
	case v.Fate != store.Live, !restarted && a.alive(v.Key):
		return v.Fate
	case a.exited(v):
		return store.Ended
	case restarted, v.Server.PID != 0 && !a.alive(v.Server):
		return store.Lost
	}
	return store.Missed
}

// settle gives each visit its fate after an absence. Those that have died take the place of any that did long before.
func settle(visits []store.Visit, a absence) []store.Visit {
	reopenable := func(f store.Fate) bool { return f == store.Lost || f == store.Missed }
	settled := slices.Clone(visits)
	var latest time.Time // of those that have died meanwhile
	for i, v := range visits {
		settled[i].Fate = a.fate(v)
		if reopenable(settled[i].Fate) && !reopenable(v.Fate) && v.At.After(latest) {
			latest = v.At
		}
	}
	for i, v := range visits {
		if reopenable(v.Fate) && latest.Sub(v.At) > lostFor {
			settled[i].Fate = store.Ended
		}
	}
	return settled
}

// Run notes which conversations are open, and where, until ctx ends.
func (l *Launcher) Run(ctx context.Context) {
	defer l.watching.Wait()
	defer l.stopped.Store(true)
	l.watching.Go(func() { l.offer(ctx) })
	l.countAgain()
	type mark struct {
		key                     session.Key
		conversation, dir, pane string
	}
	var last []mark
	var known panes
	for status, err := range l.Deck.Follow(ctx) {
		marks := []mark{}
		live := status.Live()
		for _, s := range live {
			marks = append(marks, mark{s.Key, s.Conversation, s.Dir, s.Pane})
		}
		if err == nil && (last == nil || !slices.Equal(marks, last)) {
			last = marks
			known = l.track(context.WithoutCancel(ctx), known, live) // AgentDeck may be ending with the same tmux
		}
	}
	l.record(func(old []store.Visit) []store.Visit { return stop(old, time.Now()) })
}

// track brings the visits up to date with the live sessions, and returns their panes.
func (l *Launcher) track(ctx context.Context, before panes, live []session.Session) panes {
	died := l.diedWithTmux(ctx, before, live)
	known := before.update(ctx, live)
	l.record(func(old []store.Visit) []store.Visit {
		return follow(old, liveVisits(live, known, time.Now()), died, time.Now())
	})
	l.forgetExits(l.recorded())
	l.nameWindows(ctx, live)
	return known
}

// credit gives live visits the profile that started them, even if a wrapper has cleaned their environment.
func (l *Launcher) credit(visits []store.Visit) []store.Visit {
	l.started = slices.DeleteFunc(l.started, func(s started) bool { return !providers.Runs(s.pid) })
	for _, s := range l.started {
		for i, v := range visits {
			if v.Fate == store.Live && v.Key.Thread == "" && providers.Descends(v.Key, s.pid) {
				visits[i].Profile = cmp.Or(s.profile, v.Profile)
			}
		}
	}
	return visits
}

func (l *Launcher) recorded() []store.Visit {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.visits
}

// record replaces the visits with what edit, which holds the lock, makes of them.
func (l *Launcher) record(edit func([]store.Visit) []store.Visit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.visits
	l.visits = l.credit(edit(before))
	l.noteLosses(before, l.visits)
	l.save()
}

// save stores the visits, and after a failure goes on trying until Run ends. It needs the lock.
func (l *Launcher) save() {
	if l.retry != nil {
		l.retry.Stop()
	}
	err := l.Store.SaveVisits(l.visits)
	if l.Deck.SetProblem("visits", err); err == nil {
		return
	}
	l.retry = time.AfterFunc(saveAgainAfter, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if !l.stopped.Load() {
			l.save()
		}
	})
}

func isLocal(s *session.Session) bool { return s.Host == session.Local }

func visitOf(s *session.Session) store.Visit {
	v := store.Visit{Key: s.Key, Fate: store.Live, Past: session.Past{Provider: s.Provider, ID: s.Conversation, Dir: s.Dir, Home: s.Home}}
	if s.Thread == "" { // a shared process has the variables of whoever started it
		profile, resumed := providers.Origin(s.Key)
		v.Profile, v.ID = profile, cmp.Or(v.ID, resumed)
	}
	return v
}

// liveVisits returns a visit for each session that could be resumed, in their order.
func liveVisits(sessions []session.Session, known panes, now time.Time) (visits []store.Visit) {
	for i := range sessions {
		if s := &sessions[i]; isLocal(s) && s.Task == "" && s.PID != 0 { // a lone question has no process
			v := visitOf(s)
			v.At, v.Server, v.Script = now, known[s.Key].Server, known[s.Key].Script
			visits = append(visits, v)
		}
	}
	return visits
}

// follow returns the live visits, newest first, and then the old ones that they do not
// continue. Those that were live have ended, or if their agents are among died, are lost.
func follow(old, live []store.Visit, died []session.Key, now time.Time) []store.Visit {
	last := 0
	for _, v := range old {
		last = max(last, v.Order)
	}
	var visits, rest []store.Visit
	for _, v := range live {
		v = continued(v, old)
		if v.Order == 0 {
			last++
			v.Order = last
		}
		visits = append(visits, v)
	}
	slices.Reverse(visits)
	for _, v := range old {
		if slices.ContainsFunc(visits, func(o store.Visit) bool {
			return o.Provider == v.Provider && o.ID == v.ID && (v.ID != "" || o.Dir == v.Dir)
		}) {
			continue
		}
		if v.Fate == store.Live {
			v.Fate, v.At = store.Ended, now
			if slices.Contains(died, v.Key) {
				v.Fate = store.Lost
			}
		}
		rest = append(rest, v)
	}
	visits = append(visits, rest...)
	return visits[:min(len(visits), maxVisits)]
}

// continued gives a live visit what is known of the same run: of its process, or if it is a turn that has outlived that, of its conversation.
func continued(v store.Visit, old []store.Visit) store.Visit {
	i := slices.IndexFunc(old, func(o store.Visit) bool {
		return o.Key == v.Key || v.Key.Thread != "" && o.Provider == v.Provider && o.ID == v.ID
	})
	if i < 0 {
		return v
	}
	v.Order = old[i].Order
	v.ID = cmp.Or(v.ID, old[i].ID) // an agent that is ending may no longer tell
	v.Profile = cmp.Or(v.Profile, old[i].Profile)
	if v.Server.PID == 0 {
		v.Server, v.Script = old[i].Server, old[i].Script
	}
	return v
}

// stop marks the visits that ended just now.
func stop(visits []store.Visit, now time.Time) []store.Visit {
	visits = slices.Clone(visits)
	for i, v := range visits {
		if v.Fate == store.Ended && now.Sub(v.At) < shutdownTakes && !providers.Alive(v.Key) {
			visits[i].Fate = store.Stopped
		}
	}
	return visits
}
