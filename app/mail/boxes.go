package mail

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentdeck/core/session"
)

// Boxes keeps the boxes. It is safe for concurrent use.
type Boxes struct {
	Dir string
	// Find returns the session with an id.
	Find func(id string) (*session.Session, error)
	// Alive reports whether a session may still read its mail.
	Alive func(session.Key) bool

	mu     sync.Mutex // guards the rest, and the files
	recent []sending  // those within rateWindow, oldest first
	lastID int64
}

type sending struct {
	by session.Caller
	at time.Time
}

var errNoBox = errors.New("this runs under an unidentified agent, such as one in a CLI's shared daemon, which has no box")

// Address returns the caller's own, which is empty if it has none.
func Address(c session.Caller) string {
	if c.Person {
		return Human
	}
	return c.Session
}

func (o *Boxes) box(address string) (box, error) {
	switch address {
	case "":
		return "", errNoBox
	case Human:
		return box(filepath.Join(o.Dir, Human)), nil
	}
	s, err := o.Find(address)
	if err != nil {
		return "", err
	}
	if s.Host != session.Local {
		return "", fmt.Errorf("mail stays on one machine; run this on %s", s.Host)
	}
	if s.Ended {
		return "", fmt.Errorf("%s has ended, and mail that it had not read is in the person's box", s.ID)
	}
	return box(filepath.Join(o.Dir, boxName(s.Key))), nil
}

// Send puts a letter in its box.
func (o *Boxes) Send(by session.Caller, l Letter) (Receipt, error) {
	text, err := Clean(l.Text)
	switch {
	case err != nil:
		return Receipt{}, err
	case l.To == "":
		return Receipt{}, fmt.Errorf("say whom it is for: a session's id, or %s", Human)
	case l.To == Address(by):
		return Receipt{}, fmt.Errorf("%s is yourself; mail goes to others", l.To)
	}
	b, err := o.box(l.To)
	if err != nil {
		return Receipt{}, err
	}
	o.ReturnUnread()
	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	if wait := o.delay(by, now); wait > 0 {
		return Receipt{}, fmt.Errorf("the rate limit is %d messages a minute; try again in %s", maxRate, wait.Truncate(time.Second)+time.Second)
	}
	ids, err := b.ids()
	if len(ids) >= maxBox {
		return Receipt{}, fmt.Errorf("the box of %s is full, with %d messages; try again when it has read them", l.To, maxBox)
	}
	if err == nil {
		err = b.put(Message{ID: o.nextID(ids), From: Address(by), VerifiedHuman: by.Person, At: now, To: l.To, Text: text})
	}
	if err != nil {
		return Receipt{}, fmt.Errorf("cannot store the message: %w", err)
	}
	o.recent = append(o.recent, sending{by, now})
	return Receipt{l.To, len(ids) + 1}, nil
}

// nextID returns an id above all that were given out, and all in a box, even if the clock was set back.
func (o *Boxes) nextID(inBox []int64) int64 {
	o.lastID = max(time.Now().UnixMicro(), slices.Max(append(inBox, o.lastID))+1)
	return o.lastID
}

// delay returns how long a sender must wait. Unidentified agents count as one.
func (o *Boxes) delay(by session.Caller, now time.Time) time.Duration {
	o.recent = slices.DeleteFunc(o.recent, func(s sending) bool { return now.Sub(s.at) >= rateWindow })
	own := slices.DeleteFunc(slices.Clone(o.recent), func(s sending) bool { return Address(s.by) != Address(by) })
	if len(own) < maxRate {
		return 0
	}
	return own[0].at.Add(rateWindow).Sub(now)
}

// Read returns the messages in the caller's box, oldest first, and leaves them there. Only the person may name another box.
func (o *Boxes) Read(by session.Caller, of string) ([]Message, error) {
	if of == "" {
		of = Address(by)
	}
	if of != Address(by) && !by.Person {
		return nil, fmt.Errorf("an agent reads only its own box, and this runs under %s", by)
	}
	b, err := o.box(of)
	if err != nil {
		return nil, err
	}
	o.ReturnUnread()
	o.mu.Lock()
	defer o.mu.Unlock()
	ids, err := b.ids()
	messages := []Message{}
	for _, id := range ids {
		m, err := b.get(id)
		if err != nil {
			return nil, err
		}
		messages = append(messages, m.fenced())
	}
	return messages, err
}

// Discard deletes the caller's messages up to the given one, which it has read.
func (o *Boxes) Discard(by session.Caller, through int64) error {
	b, err := o.box(Address(by))
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	ids, err := b.ids()
	for _, id := range ids {
		if id <= through {
			err = errors.Join(err, os.Remove(b.path(id)))
		}
	}
	return err
}

// ReturnUnread moves the unread mail of sessions that have ended to the person's box, and deletes their boxes.
func (o *Boxes) ReturnUnread() {
	o.mu.Lock()
	defer o.mu.Unlock()
	boxes, _ := os.ReadDir(o.Dir) // it need not exist
	for _, b := range boxes {
		if key, ok := ownerOf(b.Name()); ok && !o.Alive(key) {
			_ = o.giveToPerson(box(filepath.Join(o.Dir, b.Name()))) // the rest stays for the next sweep
		}
	}
}

// giveToPerson empties a box into the person's, however full that is. Each message gets a
// new id, so that a read which is under way does not discard it along with what it has shown.
func (o *Boxes) giveToPerson(from box) error {
	to := box(filepath.Join(o.Dir, Human))
	ids, err := from.ids()
	if err != nil {
		return err
	}
	there, err := to.ids()
	if err != nil {
		return err
	}
	for _, id := range ids {
		m, err := from.get(id)
		if err != nil {
			return err
		}
		m.ID, m.Returned = o.nextID(there), true
		if err := to.put(m); err != nil {
			return err
		}
		if err := os.Remove(from.path(id)); err != nil {
			return err
		}
	}
	return os.Remove(string(from)) // it stays if a damaged message was set aside in it
}
