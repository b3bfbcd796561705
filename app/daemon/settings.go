package daemon

import (
	"context"
	"errors"
	"strings"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// saveSettles is how long an editor is given to finish writing a file.
const saveSettles = 100 * time.Millisecond

// configure puts the config and the rule files in force, now and whenever one is saved.
func (d *daemon) configure(ctx context.Context) {
	saves := d.files.Changes(ctx, saveSettles, d.Config.Path, d.Paths.Rules())
	d.enforce = func(s config.Settings) { d.put(ctx, s) }
	d.unsaved = make(chan struct{}, 1)
	var adopted []protocol.ConfigChange
	if s, err := d.Config.Settings(d.Paths.Rules()); err == nil {
		d.approvals.dateRemovals(s, d.Paths.Rules())
		if d.store.First {
			_, adopted = s.Unapproved()
		}
	}
	_, _ = d.reload(adopted) // it shows its failures as problems
	d.group.Go(func() {
		for range saves {
			_, _ = d.reload(nil)
		}
	})
	d.group.Go(func() { d.retryReloads(ctx) })
}

// reload puts the files in force as far as they are approved, with the given changes
// now too, and returns what still waits. If the config is broken, the last good one stays.
func (d *daemon) reload(approve []protocol.ConfigChange) (waiting []protocol.ConfigChange, err error) {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	s, broken := d.Config.Settings(d.Paths.Rules())
	unread := broken != nil && d.lastGood == nil // its approvals must outlast the typo
	d.showUnread(unread, broken)
	if unread {
		s.Config = config.Fallback()
		broken = message.New(message.ConfigNotInForce,
			"{cause} (until that is corrected, the Bridge, the board and all that needs approval are off)", broken)
	} else if broken != nil {
		s.Config = *d.lastGood
		broken = message.New(message.LastConfigKept, "{cause} (the last good config is still in force)", broken)
	}
	if s.RulesErr != nil && d.lastRules != nil {
		s.Catalog, s.RulesErr = d.lastRules, message.New("last_rules_kept", "{cause} (the last good rules are still in force)", s.RulesErr)
	}
	if d.lastRules = s.Catalog; !unread {
		d.lastGood = new(s.Config)
	}
	if d.Demo || unread { // in the demo, whatever is guarded would act on the real machine
		s, _ = s.Unapproved()
	} else {
		s, waiting, err = d.approvals.narrow(s, approve, time.Now())
	}
	if err != nil {
		select {
		case d.unsaved <- struct{}{}:
		default:
		}
	}
	d.enforce(s)
	d.problem("rules", badRules(s.RulesErr))
	d.problem("config", broken)
	d.problem("approval", err)
	d.problem("settings", waits(waiting))
	d.Flush()
	return waiting, errors.Join(broken, err)
}

// showUnread has the app tell the person of a mistake for which there is no config at all.
func (d *daemon) showUnread(unread bool, mistake error) {
	const limit = 400
	text := ""
	if unread {
		text = session.Printable(mistake.Error(), limit)
	}
	d.Annotate(func(s *session.Snapshot) { s.ConfigUnread = text })
}

// retryReloads reloads again after each failure to store the approvals, so that the store learns of a removal when it can.
func (d *daemon) retryReloads(ctx context.Context) {
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.unsaved:
			retry = time.After(lastRetry)
		case <-retry:
			_, _ = d.reload(nil)
		}
	}
}

func badRules(err error) error {
	if err == nil {
		return nil
	}
	return message.New(message.BadRules, "{cause}", err)
}

func waits(changes []protocol.ConfigChange) error {
	if len(changes) == 0 {
		return nil
	}
	keys := make([]string, len(changes))
	for i, c := range changes {
		keys[i] = c.Key
	}
	return message.New(message.AwaitsApproval, "waiting for agentdeck config apply: {keys}", strings.Join(keys, ", "))
}

// put hands each part its settings. It sees only what is approved.
func (d *daemon) put(ctx context.Context, s config.Settings) {
	d.settings.Store(&s)
	d.router.SetContinue(s.Deck.Continue.Text)
	d.router.SetFocusCommand(s.Focus.Command)
	d.SetStill(!s.Deck.Motion)
	d.setPrefs(s.Desktop, d.lastGood != nil)
	d.setBridge(ctx, s.Bridge)
	d.setBoard(ctx, d.Coordinator, s.Device, false)
	d.hosts.Set(ctx, s.Hosts)
	d.push.Set(ctx, s.Push)
	if d.discovery != nil {
		options := s.Discovery(s.Catalog, d.Paths.Home)
		options.Heard = d.heard
		d.discovery.Configure(options)
	}
}
