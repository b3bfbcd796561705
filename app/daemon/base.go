package daemon

import (
	"context"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/preferences"
	"agentdeck/app/store"
	"agentdeck/core/coordinator"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/caller"
	"agentdeck/providers/proc"
)

// base is the parts that both [Run] and [Connect] have.
type base struct {
	Options
	deck       *coordinator.Coordinator
	store      *store.Store
	prefs      *preferences.Preferences
	foreground *caller.ForegroundLog // nil where no agents are watched
	quit       context.CancelCauseFunc
	settings   atomic.Pointer[config.Settings] // as they are in force
	configRead atomic.Bool                     // until it is set, they are only a fallback
}

func newBase(o Options, deck *coordinator.Coordinator, stored *store.Store, foreground *caller.ForegroundLog, quit context.CancelCauseFunc) *base {
	return &base{
		Options:    o,
		deck:       deck,
		store:      stored,
		prefs:      preferences.New(stored, deck, o.Demo),
		foreground: foreground,
		quit:       quit,
	}
}

// problem shows and logs what is wrong with one part. A nil error clears it.
func (b *base) problem(part string, err error) {
	b.deck.SetProblem(part, err)
	if err != nil {
		b.Log.Warn(part, "error", err)
	}
}

// identify says who is behind a process that calls on the control socket.
func (b *base) identify(pid int) session.Caller {
	if pid == os.Getpid() { // the app's own tray and window, whoever started it
		return session.ThePerson()
	}
	s := b.settings.Load()
	known := caller.Known{Sessions: b.deck.Status().Live(), Home: b.Paths.Home, Granted: s.Granted, Foreground: b.foreground}
	return caller.Identify(s.Catalog, pid, known)
}

func (b *base) stop() { b.quit(protocol.ErrQuit) }

// isAlive reports whether a session's process runs, or, as one of the demo has none, whether it is listed.
func (b *base) isAlive(key session.Key) bool {
	return proc.Alive(key) || slices.ContainsFunc(b.deck.Status().Live(), func(s session.Session) bool { return s.Key == key })
}

// historyKeep returns for how long history is kept, unless no config could be read.
func (b *base) historyKeep() (keep time.Duration, known bool) {
	if !b.configRead.Load() {
		return 0, false
	}
	return b.settings.Load().History.Keep.Duration, true
}
