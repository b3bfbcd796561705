// Package preferences keeps what the person chooses in the tray or the window, over the config's [desktop] table.
// It never changes the config file.
package preferences

import (
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/jeandeaual/go-locale"

	"agentdeck/app/self"
	"agentdeck/app/store"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/ui/login"
	"agentdeck/ui/zone"
)

// Preferences stores the choices, and publishes what is in force. It is safe for concurrent use.
type Preferences struct {
	store *store.Store
	deck  *coordinator.Coordinator
	demo  bool
	// locale is the system's, which does not change while a program runs.
	locale string

	mu       sync.Mutex // guards the rest
	file     prefs.Prefs
	choices  prefs.Choices
	pauseEnd *time.Timer
}

// New returns preferences that publish nothing until [Preferences.Configure].
func New(s *store.Store, deck *coordinator.Coordinator, demo bool) *Preferences {
	system, _ := locale.GetLocale() // with none, AgentDeck speaks English
	return &Preferences{store: s, deck: deck, demo: demo, locale: system}
}

// Configure puts the config's table in force, over any earlier choice of a key that it changes.
// Unless the config was read, the table is only the defaults, and ends no choice.
func (p *Preferences) Configure(file prefs.Prefs, read bool) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	stored, storeErr := p.store.Choices()
	p.file = file
	p.choices = stored
	if read {
		p.choices = stored.Standing(file)
	}
	if len(p.choices) < len(stored) {
		storeErr = p.store.SaveChoices(p.choices)
	}
	return errors.Join(storeErr, p.publish())
}

// Set chooses a value for the preference with the given JSON name.
func (p *Preferences) Set(key string, value json.RawMessage) error {
	return p.change(func() (prefs.Choices, error) {
		if key == "start_at_login" { // the system keeps this one
			return p.choices, p.setLogin(string(value) == "true")
		}
		return p.choices.Choose(p.file, key, value)
	})
}

// Pause sends no notification for a while.
func (p *Preferences) Pause(length time.Duration) error { return p.pauseUntil(zone.Now().Add(length)) }

// PauseUntilTomorrow sends none until the next morning.
func (p *Preferences) PauseUntilTomorrow() error { return p.pauseUntil(prefs.NextMorning(zone.Now())) }

func (p *Preferences) pauseUntil(end time.Time) error {
	value, err := json.Marshal(end)
	if err != nil {
		return err
	}
	return p.Set("paused_until", value)
}

// Reset goes back to what the config file says.
func (p *Preferences) Reset() error {
	return p.change(func() (prefs.Choices, error) { return p.choices.Reset(), nil })
}

// change stores what choose returns, and waits until that is published. choose runs under the lock.
func (p *Preferences) change(choose func() (prefs.Choices, error)) error {
	defer p.deck.Flush()
	p.mu.Lock()
	defer p.mu.Unlock()
	choices, err := choose()
	if err != nil {
		return err
	}
	if err := p.store.SaveChoices(choices); err != nil {
		return err
	}
	p.choices = choices
	return p.publish()
}

func (p *Preferences) setLogin(on bool) error {
	if p.demo {
		return message.New("demo_not_at_login", "the demo does not start at login")
	}
	program, err := self.Path()
	if err != nil && on {
		return err
	}
	return login.Set(on, program)
}

// publish needs the lock.
func (p *Preferences) publish() error {
	inForce, err := p.choices.Apply(p.file)
	inForce.StartAtLogin = !p.demo && login.Enabled()
	inForce.SystemLanguage = p.locale
	if p.pauseEnd != nil {
		p.pauseEnd.Stop()
	}
	left := time.Until(inForce.PausedUntil)
	if left > 0 {
		p.pauseEnd = time.AfterFunc(left, func() {
			p.deck.Annotate(func(s *session.Snapshot) { s.Prefs.PausedUntil = time.Time{} })
		})
	} else {
		inForce.PausedUntil = time.Time{}
	}
	p.deck.Annotate(func(s *session.Snapshot) { s.Prefs = inForce })
	return err
}
