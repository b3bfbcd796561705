package coordinator

import (
	"time"
	"unicode/utf8"

	"agentdeck/core/attention"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// edit changes one of this machine's sessions, waits until that is published, and returns said as the result.
func (c *Coordinator) edit(id string, said message.Message, apply func(r *row, now time.Time) error) (session.Result, error) {
	err := c.callOn(id, func(_ *state, r *row, now time.Time) error { return apply(r, now) })
	if err != nil {
		return session.Result{}, err
	}
	return session.Result{Session: id, Message: said}, nil
}

// editAlert is like edit, but changes all the sessions that share the alert, with the named one first.
func (c *Coordinator) editAlert(id string, said message.Message, apply func(rows []*row, now time.Time) error) (session.Result, error) {
	return c.edit(id, said, func(named *row, now time.Time) error {
		rows := []*row{named}
		for _, other := range c.state.snapshot.LimitStopOf(id).Sessions {
			r, err := c.state.find(other.ID)
			if err == nil && r != named && r.verdict.State == session.Error {
				rows = append(rows, r)
			}
		}
		return apply(rows, now)
	})
}

// Ignore hides the session's present alert.
func (c *Coordinator) Ignore(id string) (session.Result, error) {
	return c.editAlert(id, message.New("ignored", "Ignored"), func(rows []*row, _ time.Time) error {
		for _, r := range rows {
			r.tracker.Ignore()
		}
		return nil
	})
}

// Snooze hides the session's present alert for a while.
func (c *Coordinator) Snooze(id string, length time.Duration) (session.Result, error) {
	if length <= 0 || length > attention.LongestSnooze {
		return session.Result{}, message.New("snooze_out_of_range", "cannot snooze for {length}; give a time such as 15m, of up to 24h", length)
	}
	return c.editAlert(id, message.New("snoozed", "Snoozed"), func(rows []*row, now time.Time) error {
		snoozed := 0
		for _, r := range rows {
			if r.tracker.Snooze(now.Add(length)) {
				snoozed++
			}
			r.resolve(now)
		}
		if snoozed == 0 {
			return message.New("no_alert_to_snooze", "{session} has no alert to snooze", id)
		}
		return nil
	})
}

// Rename gives the session a title of the person's choice. An empty name removes that.
func (c *Coordinator) Rename(id, name string) (session.Result, error) {
	if utf8.RuneCountInString(name) > maxTitle {
		return session.Result{}, message.New("name_too_long", "the name is over {limit} characters; shorten it", maxTitle)
	}
	name = session.Printable(name, maxTitle)
	said := message.New("renamed", "Renamed")
	if name == "" {
		said = message.New("name_removed", "Name removed")
	}
	return c.edit(id, said, func(r *row, now time.Time) error {
		r.record.Name = name
		r.publishTransition(now)
		return nil
	})
}

// Mute keeps the session's alerts listed, but they neither ring nor take over the deck.
func (c *Coordinator) Mute(id string) (session.Result, error) {
	return c.edit(id, message.New("muted", "Muted"), func(r *row, _ time.Time) error {
		r.record.Muted = true
		return nil
	})
}

// Unmute undoes [Coordinator.Mute]. An alert that came meanwhile does not ring.
func (c *Coordinator) Unmute(id string) (session.Result, error) {
	return c.edit(id, message.New("unmuted", "Unmuted"), func(r *row, _ time.Time) error {
		if r.record.Muted {
			r.tracker.Silence()
		}
		r.record.Muted = false
		return nil
	})
}

// Focused notes that the person has gone to a session, of any host, which those terminals show.
func (c *Coordinator) Focused(id string, viewers session.Viewers) error {
	return c.call(func(s *state, now time.Time) error {
		if r, err := s.find(id); err == nil {
			r.tracker.Focus(now)
			r.resolve(now)
		}
		if s.snapshot.Find(id) != nil {
			s.model = s.model.Select(id)
		}
		if viewers.OverSSH() {
			s.snapshot.LastFocus = session.SSHFocus{At: now, Viewers: viewers}
		}
		return nil
	})
}

// Viewed ends the session's error or done alert, because the person is looking at it.
func (c *Coordinator) Viewed(id string) {
	c.send(func(s *state, _ time.Time) {
		if r, err := s.find(id); err == nil {
			r.tracker.Viewed()
		}
	})
}

// SetUnread says how much mail waits for the person, and for each session. The map is not changed afterwards.
func (c *Coordinator) SetUnread(person session.Mailbox, sessions map[session.Key]int) {
	c.send(func(s *state, _ time.Time) {
		s.snapshot.Mail = person
		s.unread = sessions
	})
}
