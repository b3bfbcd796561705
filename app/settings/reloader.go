// Package settings puts the config and the rule files in force, as far as the person has approved them.
package settings

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/store"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/catalog"
	"agentdeck/providers/tail"
)

const (
	// saveDelay is how long an editor is given to finish writing a file.
	saveDelay = 100 * time.Millisecond
	// retryAfter is the wait before approvals that could not be stored are tried again.
	retryAfter = 5 * time.Second
)

// Options say what a [Reloader] works with.
type Options struct {
	File config.File
	// Rules is the folder of rule files.
	Rules string
	Store *store.Store
	Deck  *coordinator.Coordinator
	Files *tail.Watcher
	// Demo leaves out all that needs approval, which would act on the real machine.
	Demo bool
	// Apply hands each part its settings, one call at a time. Until a config has been read, they are only a fallback.
	Apply func(s config.Settings, read bool)
	// Problem is told what is wrong with a part, and nil once that has passed.
	Problem func(part string, err error)
}

// Reloader follows the files. It is safe for concurrent use.
type Reloader struct {
	options    Options
	saveFailed wake.Signal

	mu         sync.Mutex // guards the rest, and orders the calls of Apply
	approvals  *approvals
	lastConfig *config.Config
	lastRules  *catalog.Catalog
}

// NewReloader returns a reloader with the approvals that the store has.
func NewReloader(o Options) (*Reloader, error) {
	approved, err := loadApprovals(o.Store, o.File)
	if err != nil {
		return nil, err
	}
	return &Reloader{options: o, saveFailed: wake.NewSignal(), approvals: approved}, nil
}

// Start puts the files in force. The function that it returns does so again whenever one is saved, until ctx ends.
func (r *Reloader) Start(ctx context.Context) (follow func()) {
	o := r.options
	saves := o.Files.Changes(ctx, saveDelay, o.File.Path, o.Rules)
	var adopted []protocol.ConfigChange
	if s, err := o.File.Settings(o.Rules); err == nil {
		r.approvals.dateRemovals(s, o.Rules)
		if o.Store.First {
			_, adopted = s.Unapproved()
		}
	}
	_, _ = r.reload(adopted) // it shows its failures as problems
	return func() {
		var group sync.WaitGroup
		defer group.Wait()
		group.Go(func() { r.retryFailedSaves(ctx) })
		for range saves {
			_, _ = r.reload(nil)
		}
	}
}

// retryFailedSaves reloads after each failure to store the approvals, so that the store learns of a removal when it can.
func (r *Reloader) retryFailedSaves(ctx context.Context) {
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.saveFailed:
			retry = time.After(retryAfter)
		case <-retry:
			_, _ = r.reload(nil)
		}
	}
}

// Review reloads the files, approves the given changes, and returns those that still wait.
func (r *Reloader) Review(a protocol.Approval) ([]protocol.ConfigChange, error) {
	own := r.options.File.Path
	if a.File == "" || a.File == own {
		return r.reload(a.Changes)
	}
	onlyLooks := !a.Approves() && !a.Strict
	if onlyLooks {
		return nil, nil // nothing in that file is in force, or waits to be
	}
	return nil, message.New("other_config", "AgentDeck is running on {running}, not on {asked}; quit it first", own, a.File)
}

// reload puts the files in force as far as they are approved, with the given changes now too, and returns what still waits.
func (r *Reloader) reload(approve []protocol.ConfigChange) (waiting []protocol.ConfigChange, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	o := r.options
	s, configErr := r.read()
	read := r.lastConfig != nil
	var saveErr error
	if read && !o.Demo {
		s, waiting, saveErr = r.approvals.narrow(s, approve, time.Now())
	} else { // the approvals stay as they are, so that they outlast a typo
		s, _ = s.Unapproved()
	}
	if saveErr != nil {
		r.saveFailed.Notify()
	}
	o.Apply(s, read)
	o.Problem("rules", badRules(s.RulesErr))
	o.Problem("config", configErr)
	o.Problem("approval", saveErr)
	o.Problem("settings", awaitsApproval(waiting))
	o.Deck.Flush()
	return waiting, errors.Join(configErr, saveErr)
}

// read returns what the files say. In place of one that is broken, it gives the last good one, or else a fallback.
func (r *Reloader) read() (config.Settings, error) {
	s, err := r.options.File.Settings(r.options.Rules)
	if s.RulesErr != nil && r.lastRules != nil {
		s.Catalog = r.lastRules
		s.RulesErr = message.New("last_rules_kept", "{cause} (the last good rules are still in force)", s.RulesErr)
	}
	r.lastRules = s.Catalog
	if err == nil {
		r.lastConfig = new(s.Config)
		ShowUnread(r.options.Deck, nil)
		return s, nil
	}
	if r.lastConfig != nil {
		s.Config = *r.lastConfig
		return s, message.New(message.LastConfigKept, "{cause} (the last good config is still in force)", err)
	}
	s.Config = config.Fallback()
	ShowUnread(r.options.Deck, err)
	return s, message.New(message.ConfigNotInForce,
		"{cause} (until that is corrected, the Bridge, the board and all that needs approval are off)", err)
}

// ShowUnread has the app tell the person of a mistake for which there is no config at all. nil clears it.
func ShowUnread(deck *coordinator.Coordinator, mistake error) {
	const limit = 400
	text := ""
	if mistake != nil {
		text = session.Printable(mistake.Error(), limit)
	}
	deck.Annotate(func(s *session.Snapshot) { s.ConfigUnread = text })
}

func badRules(err error) error {
	if err == nil {
		return nil
	}
	return message.New(message.BadRules, "{cause}", err)
}

// awaitsApproval returns the problem that names the changes, or nil if there are none.
func awaitsApproval(changes []protocol.ConfigChange) error {
	if len(changes) == 0 {
		return nil
	}
	keys := make([]string, len(changes))
	for i, c := range changes {
		keys[i] = c.Key
	}
	return message.New(message.AwaitsApproval, "waiting for agentdeck config apply: {keys}", strings.Join(keys, ", "))
}
