package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/host"

	"agentdeck/app/internal/store"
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

// Recall takes up what the last run left. It must be called first.
func (l *Launcher) Recall() error {
	left, _ := filepath.Glob(filepath.Join(l.Paths.Launch(), ticketPrefix+"*")) // by a crash
	for _, dir := range left {
		_ = os.RemoveAll(dir)
	}
	visits, err := l.Store.Visits()
	booted, _ := host.BootTime() // with none, no restart is noticed
	l.visits = mourn(visits, time.Unix(int64(booted), 0), providers.Alive)
	return err
}

// mourn marks the visits that died while AgentDeck was away. They take the place of those lost long before.
func mourn(visits []store.Visit, booted time.Time, alive func(session.Key) bool) []store.Visit {
	died := func(v store.Visit) bool {
		restarted := booted.After(v.At)
		return v.Fate == store.Live && (restarted || !alive(v.Key)) || v.Fate == store.Stopped && restarted
	}
	superseded := func(v store.Visit) bool {
		return slices.ContainsFunc(visits, func(o store.Visit) bool { return died(o) && o.At.Sub(v.At) > lostFor })
	}
	mourned := slices.Clone(visits)
	for i, v := range visits {
		switch {
		case died(v):
			mourned[i].Fate = store.Lost
		case v.Fate == store.Stopped, v.Fate == store.Lost && superseded(v):
			mourned[i].Fate = store.Ended
		}
	}
	return mourned
}

// Run notes which conversations are open, and where, until ctx ends.
func (l *Launcher) Run(ctx context.Context) {
	defer l.watching.Wait()
	defer l.stopped.Store(true)
	type mark struct {
		key               session.Key
		conversation, dir string
	}
	var last []mark
	for status, err := range l.Deck.Follow(ctx) {
		marks := []mark{}
		live := status.Live()
		for _, s := range live {
			marks = append(marks, mark{s.Key, s.Conversation, s.Dir})
		}
		if err == nil && (last == nil || !slices.Equal(marks, last)) {
			last = marks
			l.record(func(old []store.Visit) []store.Visit { return follow(old, live, time.Now()) })
		}
	}
	l.record(func(old []store.Visit) []store.Visit { return stop(old, time.Now()) })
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

// started is a live launch script, with the profile that it runs, and where.
type started struct {
	pid          int
	profile, dir string
	closeWindow  func()
}

// Windows returns a function to close each window that this run opened for an agent in dir, and that is still open.
func (l *Launcher) Windows(dir string) (closers []func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.started {
		if s.dir == dir && providers.Runs(s.pid) {
			closers = append(closers, s.closeWindow)
		}
	}
	return closers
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
	l.visits = l.credit(edit(l.visits))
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

// follow returns the visits with the live sessions' first, and any others that were live as ended.
func follow(old []store.Visit, sessions []session.Session, now time.Time) (visits []store.Visit) {
	for i := range slices.Backward(sessions) {
		if s := &sessions[i]; isLocal(s) && s.Task == "" && s.PID != 0 { // a lone question has no process
			v := visitOf(s)
			v.At = now
			visits = append(visits, v)
		}
	}
	live := len(visits)
	for _, v := range old {
		i := slices.IndexFunc(visits[:live], func(o store.Visit) bool {
			return o.Provider == v.Provider && o.ID == v.ID && (v.ID != "" || o.Dir == v.Dir)
		})
		switch {
		case i >= 0 && v.ID != "" && (visits[i].Key == v.Key || visits[i].Key.Thread != ""): // the same run, or what outlives its terminal
			visits[i].Profile = cmp.Or(visits[i].Profile, v.Profile)
		case i >= 0:
		case v.Fate == store.Live:
			v.Fate, v.At = store.Ended, now
			fallthrough
		default:
			visits = append(visits, v)
		}
	}
	return visits[:min(len(visits), maxVisits)]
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
