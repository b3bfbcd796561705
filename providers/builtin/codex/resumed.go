package codex

import (
	"os"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// resumer is a terminal that was started with "codex resume". The daemon does not load a thread again
// whose last turn failed, so that thread goes on naming the port of the terminal that has left it.
type resumer struct {
	key     session.Key
	dir     string
	started time.Time
	// named is the thread in its arguments, if any, and taken the one that it was last given.
	named, taken string
	// known is set once a thread has named its port, so that it needs no other.
	known bool
}

// addResumer has the link give an agent the thread that it resumed, if it did, until remove is called.
func (l *daemonLink) addResumer(a provider.Agent) (remove func()) {
	if !slices.Contains(a.Args, "resume") {
		return func() {}
	}
	r := &resumer{key: a.Key, dir: a.Dir, started: a.Started}
	for _, arg := range a.Args {
		if !created(arg).IsZero() {
			r.named = arg
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.resumers = append(l.resumers, r)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.resumers = slices.DeleteFunc(l.resumers, func(other *resumer) bool { return other == r })
		l.recheck.Notify()
	}
}

// assignResumed makes each resumer the owner of its thread.
func (l *daemonLink) assignResumed(threads map[string]thread) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.resumers {
		r.taken = r.pick(threads)
		if r.taken != "" && len(l.home.held(r.key.PID)) > 0 { // it is embedded, and shows none of the daemon's
			r.taken = ""
		}
		if t, ok := threads[r.taken]; ok {
			t.owner = r.key
			t.orphan = false
			threads[t.id] = t
		}
	}
}

// pick returns the thread without a terminal that r shows, or "" if there is none or it is in doubt.
func (r *resumer) pick(threads map[string]thread) string {
	var likely []string
	for _, t := range threads {
		r.known = r.known || t.owner == r.key
		if t.orphan && r.mayShow(t) {
			likely = append(likely, t.id)
		}
	}
	if r.known || len(likely) != 1 {
		return ""
	}
	return likely[0]
}

func (r *resumer) mayShow(t thread) bool {
	switch {
	case r.taken != "":
		return t.id == r.taken
	case r.named != "":
		return t.id == r.named
	case t.dir != r.dir:
		return false
	case t.status == failed:
		return true
	}
	info, err := os.Stat(t.path) // it may have had a turn since, while AgentDeck was away
	return err == nil && info.ModTime().After(r.started)
}
