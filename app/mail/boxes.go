package mail

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Boxes keeps every mailbox. It is safe for concurrent use.
type Boxes struct {
	Dir string
	// Find returns the session with an id.
	Find func(id string) (*session.Session, error)
	// Alive reports whether a session may still read its mail.
	Alive func(session.Key) bool
	// Counted, if set, is told how much waits whenever that may have changed.
	Counted func(person session.Mailbox, sessions map[session.Key]int)

	mu     sync.Mutex // guards the rest, and the files
	recent []sent     // those within rateWindow, oldest first
	lastID int64
}

// sent records who sent a message, and when, for the rate limit.
type sent struct {
	by session.Caller
	at time.Time
}

var errNoBox = message.New("mail_no_box", "this runs under an unidentified agent, such as one in a CLI's shared daemon, which has no box")

// Address returns the caller's own, which is empty if it has none.
func Address(c session.Caller) string {
	if c.Person {
		return Human
	}
	return c.Session
}

// box returns the box that an address names.
func (bs *Boxes) box(address string) (box, error) {
	switch address {
	case "":
		return "", errNoBox
	case Human:
		return box(filepath.Join(bs.Dir, Human)), nil
	}
	s, err := bs.Find(address)
	if err != nil {
		return "", err
	}
	if s.Host != session.Local {
		return "", message.New("mail_stays_on_host", "mail stays on one machine; run this on {host}", s.Host)
	}
	if s.Ended {
		return "", message.New("mail_recipient_ended", "{session} has ended, and mail that it had not read is in the person's box", s.ID)
	}
	return box(filepath.Join(bs.Dir, boxName(s.Key))), nil
}

// Send puts a letter in its box.
func (bs *Boxes) Send(by session.Caller, l protocol.Letter) (protocol.MailReceipt, error) {
	text, err := Clean(l.Text)
	switch {
	case err != nil:
		return protocol.MailReceipt{}, err
	case l.To == "":
		return protocol.MailReceipt{}, message.New("mail_no_recipient", "say whom it is for: a session's id, or {human}", Human)
	case l.To == Address(by):
		return protocol.MailReceipt{}, message.New("mail_to_self", "{session} is yourself; mail goes to others", l.To)
	}
	b, err := bs.box(l.To)
	if err != nil {
		return protocol.MailReceipt{}, err
	}
	bs.ReturnUnread()
	bs.mu.Lock()
	defer bs.mu.Unlock()
	now := time.Now()
	if wait := bs.rateLimitWait(by, now); wait > 0 {
		return protocol.MailReceipt{}, message.New("mail_rate_limit", "the rate limit is {limit} messages a minute; try again in {wait}", maxRate, wait.Truncate(time.Second)+time.Second)
	}
	ids, err := b.ids()
	if err != nil {
		return protocol.MailReceipt{}, message.New("mail_not_stored", "cannot store the message: {cause}", err)
	}
	if len(ids) >= maxBox {
		return protocol.MailReceipt{}, message.New("mail_box_full", "the box of {session} is full, with {limit} messages; try again when it has read them", l.To, maxBox)
	}
	m := protocol.Mail{ID: bs.nextID(ids), From: Address(by), VerifiedHuman: by.Person, At: now, To: l.To, Text: text}
	if err := b.put(m); err != nil {
		return protocol.MailReceipt{}, message.New("mail_not_stored", "cannot store the message: {cause}", err)
	}
	bs.recent = append(bs.recent, sent{by: by, at: now})
	bs.count()
	return protocol.MailReceipt{To: l.To, Unread: len(ids) + 1}, nil
}

// nextID returns an id above all that were given out, and all in a box, even if the clock was set back.
func (bs *Boxes) nextID(inBox []int64) int64 {
	highest := slices.Max(append(inBox, bs.lastID))
	bs.lastID = max(time.Now().UnixMicro(), highest+1)
	return bs.lastID
}

// rateLimitWait returns how long a sender must wait. Unidentified agents count as one.
func (bs *Boxes) rateLimitWait(by session.Caller, now time.Time) time.Duration {
	bs.recent = slices.DeleteFunc(bs.recent, func(s sent) bool { return now.Sub(s.at) >= rateWindow })
	own := slices.DeleteFunc(slices.Clone(bs.recent), func(s sent) bool { return Address(s.by) != Address(by) })
	if len(own) < maxRate {
		return 0
	}
	return own[0].at.Add(rateWindow).Sub(now)
}

// Read returns the messages in the caller's box, oldest first and fenced, and leaves them there. Only the person may name another box.
func (bs *Boxes) Read(by session.Caller, of string) ([]protocol.Mail, error) {
	return bs.read(by, of, fenced)
}

// ReadAsPerson is [Boxes.Read] for a view that sets each of the person's messages apart by itself.
func (bs *Boxes) ReadAsPerson() ([]protocol.Mail, error) {
	return bs.read(session.Caller{Person: true}, "", func(m protocol.Mail) protocol.Mail {
		m.Text = session.PrintableLines(m.Text)
		return m
	})
}

func (bs *Boxes) read(by session.Caller, of string, present func(protocol.Mail) protocol.Mail) ([]protocol.Mail, error) {
	if of == "" {
		of = Address(by)
	}
	if of != Address(by) && !by.Person {
		return nil, message.New("mail_box_of_another", "an agent reads only its own box, and this runs under {caller}", by)
	}
	b, err := bs.box(of)
	if err != nil {
		return nil, err
	}
	bs.ReturnUnread()
	bs.mu.Lock()
	defer bs.mu.Unlock()
	ids, err := b.ids()
	if err != nil {
		return nil, err
	}
	messages := []protocol.Mail{}
	for _, id := range ids {
		m, err := b.get(id)
		if err != nil {
			return nil, err
		}
		messages = append(messages, present(m))
	}
	return messages, nil
}

// Discard deletes the caller's messages up to the given one, which it has read.
func (bs *Boxes) Discard(by session.Caller, through int64) error {
	return bs.remove(Address(by), func(id int64) bool { return id <= through })
}

// Delete deletes one of the person's messages.
func (bs *Boxes) Delete(unwanted int64) error {
	return bs.remove(Human, func(id int64) bool { return id == unwanted })
}

func (bs *Boxes) remove(address string, unwanted func(id int64) bool) error {
	b, err := bs.box(address)
	if err != nil {
		return err
	}
	bs.mu.Lock()
	defer bs.mu.Unlock()
	ids, err := b.ids()
	if err != nil {
		return err
	}
	defer bs.count()
	var failures []error
	for _, id := range ids {
		if !unwanted(id) {
			continue
		}
		if err := os.Remove(b.path(id)); err != nil {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// ReturnUnread moves the unread mail of sessions that have ended to the person's box, and deletes their boxes.
func (bs *Boxes) ReturnUnread() {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	defer bs.count()
	entries, _ := os.ReadDir(bs.Dir) // it need not exist
	for _, entry := range entries {
		owner, ok := ownerOf(entry.Name())
		if ok && !bs.Alive(owner) {
			_ = bs.giveToPerson(box(filepath.Join(bs.Dir, entry.Name()))) // the rest stays for the next call
		}
	}
}

// giveToPerson empties a box into the person's, however full that is. Each message gets a
// new id, so that a read which is under way does not discard it along with what it has shown.
func (bs *Boxes) giveToPerson(from box) error {
	to := box(filepath.Join(bs.Dir, Human))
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
		m.ID = bs.nextID(there)
		m.Returned = true
		if err := to.put(m); err != nil {
			return err
		}
		if err := os.Remove(from.path(id)); err != nil {
			return err
		}
	}
	return os.Remove(string(from)) // it stays if a damaged message was set aside in it
}
