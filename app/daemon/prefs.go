package daemon

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"agentdeck/app/self"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/ui/login"
	"agentdeck/ui/zone"
)

// preferences are the config's [desktop] table, and what was chosen over it.
type preferences struct {
	mu      sync.Mutex // guards the rest
	file    prefs.Prefs
	choices prefs.Choices
	resume  *time.Timer // publishes the end of a pause
}

// setPrefs puts the config's table in force, over any earlier choice of a key that it changes.
// Unless the config was read, the table is only the defaults, and ends no choice.
func (d *daemon) setPrefs(file prefs.Prefs, read bool) {
	d.prefs.mu.Lock()
	defer d.prefs.mu.Unlock()
	stored, err := d.store.Choices()
	d.prefs.file, d.prefs.choices = file, stored
	if read {
		d.prefs.choices = stored.Standing(file)
	}
	if len(d.prefs.choices) < len(stored) {
		err = d.store.SaveChoices(d.prefs.choices)
	}
	d.problem("preferences", errors.Join(err, d.publishPrefs()))
}

// prefer carries out an intent that changes the preferences, and never the config file.
func (d *daemon) prefer(in session.Intent) error {
	defer d.Flush()
	d.prefs.mu.Lock()
	defer d.prefs.mu.Unlock()
	choices, err := d.choose(in)
	if err == nil {
		err = d.store.SaveChoices(choices)
	}
	if err != nil {
		return err
	}
	d.prefs.choices = choices
	return d.publishPrefs()
}

func (d *daemon) choose(in session.Intent) (prefs.Choices, error) {
	switch in.Op {
	case session.OpResetPrefs:
		return d.prefs.choices.Reset(), nil
	case session.OpPause:
		end, err := prefs.PauseEnd(in.Text, zone.Now())
		if err != nil {
			return nil, err
		}
		in = session.Prefer("paused_until", end)
	}
	key, value, _ := strings.Cut(in.Text, "=")
	switch {
	case key != "start_at_login":
		return d.prefs.choices.Choose(d.prefs.file, key, json.RawMessage(value))
	case d.Demo:
		return nil, errors.New("the demo does not start at login")
	}
	program, err := self.Path()
	if err != nil && value == "true" {
		return nil, err
	}
	return d.prefs.choices, login.Set(value == "true", program) // the system keeps this one
}

// publishPrefs needs the lock.
func (d *daemon) publishPrefs() error {
	p, err := d.prefs.choices.Apply(d.prefs.file)
	p.StartAtLogin = !d.Demo && login.Enabled()
	if d.prefs.resume != nil {
		d.prefs.resume.Stop()
	}
	if left := time.Until(p.PausedUntil); left > 0 {
		d.prefs.resume = time.AfterFunc(left, func() {
			d.Annotate(func(s *session.Snapshot) { s.Prefs.PausedUntil = time.Time{} })
		})
	} else {
		p.PausedUntil = time.Time{}
	}
	d.Annotate(func(s *session.Snapshot) { s.Prefs = p })
	return err
}
