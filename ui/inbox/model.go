package inbox

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/session"
)

const (
	noteFor = 6 * time.Second
	maxNote = 400
)

// The messages.
type (
	statusChanged struct {
		snapshot session.Snapshot
		err      error
	}
	// peeked is a look for a view, which may have been closed since.
	peeked struct {
		view     *view
		peek     session.Peek
		lastMail int64
		err      error
	}
	peekDue struct{ view *view }
	// showRequested is a session that the person has asked to see from outside the inbox.
	showRequested struct{ id string }
	// acted is the outcome of what a key asked for.
	acted struct {
		note  string
		err   error
		leave bool
	}
	// ticked comes each second for the ages, and settled when a change has.
	ticked  struct{}
	settled struct{}
)

type model struct {
	Options
	ctx           context.Context
	source        Source
	width, height int

	snapshot session.Snapshot
	updated  bool  // a status has come, or word that there is no coordinator
	lost     error // why there is none
	// all lists the ignored and the snoozed too.
	all     bool
	entries []entry
	hidden  int
	cursor  int
	// listChanged is when the entries last changed under the person's hands.
	listChanged time.Time

	view *view // nil on the list
	busy bool  // until what a key asked for is done
	note note
}

// entry is a row of the list.
type entry struct {
	*session.Session
	since  time.Time
	hidden bool
	// mail is set for the one entry that is no session, but the person's mail.
	mail bool
	// atLimit counts the sessions that its limit has stopped, if one has. They share its row.
	atLimit int
}

// answeredHere reports whether the entry is a question that only this machine's inbox can answer.
func (e entry) answeredHere() bool { return e.Asks && e.Host == session.Local }

func (e entry) same(other entry) bool {
	return e.ID == other.ID && e.State == other.State && e.since.Equal(other.since)
}

// note says what came of a key: for a while, or if it failed, until the next.
type note struct {
	text   string
	failed bool
	at     time.Time
}

func (m *model) Init() tea.Cmd { return after(time.Second, ticked{}) }

func after(d time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(d, func(time.Time) tea.Msg { return msg })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if m.view != nil && msg.Width != m.width { // its rows break elsewhere
			m.view.Rewrap()
		}
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		cmd = m.press(msg.String())
	case statusChanged:
		cmd = m.setSnapshot(msg)
		if m.Show != "" && msg.err == nil {
			cmd = m.open(m.Show)
			m.Show = ""
		}
	case showRequested:
		cmd = m.open(msg.id)
	case peekDue:
		cmd = m.peek(msg.view)
	case peeked:
		cmd = m.showPeek(msg)
	case acted:
		cmd = m.finish(msg)
	case ticked:
		cmd = m.Init()
	}
	m.countSeen()
	return m, cmd
}

func (m *model) setSnapshot(status statusChanged) tea.Cmd {
	first := !m.updated
	before := m.entries
	m.snapshot = status.snapshot
	m.lost = status.err
	m.updated = true
	was, chosen := m.chosen()
	m.list()
	current, _ := m.chosen()
	if m.view != nil && (!chosen || current.Session == nil || current.ID != was.ID) {
		m.view = nil
	}
	viewUnchanged := m.view != nil && current.same(was)
	if first || viewUnchanged || slices.EqualFunc(before, m.entries, entry.same) {
		return nil
	}
	m.listChanged = time.Now()
	return redrawWhenSettled()
}

// open shows a session's screen or question, if it waits, even where its alert is hidden.
func (m *model) open(id string) tea.Cmd {
	index := func() int { return slices.IndexFunc(m.entries, func(e entry) bool { return e.ID == id }) }
	if index() < 0 {
		m.all = true
		m.list()
	}
	if index() < 0 {
		return nil
	}
	m.cursor = index()
	m.view = &view{}
	m.note = note{}
	return m.peek(m.view)
}

// list makes the entries from the snapshot. The cursor stays with its session.
func (m *model) list() {
	was, chosen := m.chosen()
	var alerted, hidden []entry
	for _, a := range m.snapshot.Alerts {
		if s := m.snapshot.Find(a.Session); s != nil {
			alerted = append(alerted, entry{Session: s, since: a.Since, atLimit: len(m.snapshot.LimitStopOf(s.ID).Sessions)})
		}
	}
	for i := range m.snapshot.Sessions {
		s := &m.snapshot.Sessions[i]
		waits := s.State.Blocked() || !s.Snoozed.IsZero()
		if waits && !slices.ContainsFunc(alerted, func(e entry) bool { return e.Session == s }) {
			hidden = append(hidden, entry{Session: s, since: s.Since, hidden: true})
		}
	}
	if m.snapshot.Mail.Unread > 0 {
		alerted = append(alerted, mailEntry(m.snapshot.Mail))
	}
	m.entries = alerted
	m.hidden = len(hidden)
	if m.all {
		m.entries = append(m.entries, hidden...)
	}
	if i := slices.IndexFunc(m.entries, func(e entry) bool { return chosen && e.ID == was.ID }); i >= 0 {
		m.cursor = i
	}
	m.cursor = clamp(m.cursor, len(m.entries)-1)
}

func clamp(n, most int) int { return max(0, min(n, most)) }

func (m *model) chosen() (entry, bool) {
	if len(m.entries) == 0 {
		return entry{}, false
	}
	return m.entries[m.cursor], true
}

func (m *model) finish(a acted) tea.Cmd {
	m.busy = false
	m.say(a.note, a.err)
	switch {
	case a.leave && a.err == nil:
		return tea.Quit
	case m.view != nil: // the next dialog may look just the same
		m.view.Pause(time.Now())
		return redrawWhenSettled()
	}
	return nil
}

func (m *model) say(text string, err error) {
	if err != nil {
		text = err.Error()
	}
	m.note = note{text: session.Printable(text, maxNote), failed: err != nil, at: time.Now()}
}
