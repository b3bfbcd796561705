package session

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
)

// Snapshot is everything known at one moment. It is shared, so nobody may change it.
type Snapshot struct {
	// Sessions are in order of arrival.
	Sessions []Session
	// Alerts are in order of urgency, and oldest first within a kind.
	Alerts []Alert
	// Hosts are the other machines, by name.
	Hosts []Host
	// LastFocus is the latest Focus on a session that is shown over ssh.
	LastFocus SSHFocus
	// NoTmux is set when tmux is not installed, so that no pane can be watched.
	NoTmux bool
	// AppVersion is the version of the running AgentDeck.
	AppVersion string
	// Connect is the address of the Bridge whose deck this is, under agentdeck connect.
	Connect string
	// ConfigUnread is the mistake for which no config has been in force since the start.
	ConfigUnread string
	// Lost counts the sessions that died with the machine or with tmux, and can be reopened.
	Lost int
	// Mail is what waits in the person's own box.
	Mail Mailbox
	// Demo is set when the agents are scripted.
	Demo bool
	// Board is the physical deck, if one is plugged in.
	Board Board
	// Prefs are the desktop's preferences.
	Prefs prefs.Prefs
	// HotkeyProblem says why the app could not take its hotkey.
	HotkeyProblem string
	// Problems say, a line each, what is wrong with AgentDeck itself, or which settings wait for approval.
	Problems []message.Message
}

// Session is one agent as the user sees it. All its text is printable and on one line.
// A field leaves the coordinator only if protocol.Session has it too.
type Session struct {
	// ID, such as "claude-1", holds for the life of the process.
	ID string
	Key
	Place
	// Facts.Title falls back to the tmux window's name, then to the folder.
	Facts
	Outbox
	// Name is the title that the person gave it, if any. It is then Title too.
	Name  string
	Muted bool
	State State
	// Reason is set with every error, and when a failure is what blocks the session.
	Reason Reason
	// Retrying is set while a running CLI tries a failed request again.
	Retrying bool
	// Activity is the name of the tool that runs or waits.
	Activity string
	Source   Source
	// Since is when the state began.
	Since time.Time
	// Asks is set if the input that it needs is for a question in the inbox.
	Asks bool
	// Held is set if the approval that it needs is held in the inbox.
	Held bool
	// Unread counts the mail that waits for it.
	Unread int
	// Snoozed is when its hidden alert comes back.
	Snoozed time.Time
	// Offline is set while its host does not answer. Its state is then unknown, since it last did.
	Offline bool
	// Ended is set once its process has exited. It stays listed until its alert is seen, and no prompt is left for it.
	Ended bool
	// Tasks counts the tasks that it has started, and that still run.
	Tasks int
	// FinishedFan names a fan, while this session's alert says that all its attempts have finished.
	FinishedFan string
	// Collides names the other sessions that have edited a file that this one has.
	Collides []string
	// QuietSince is set when a running agent has long written no record.
	QuietSince time.Time
	// QuietRing is when the person is to be told of that; zero if they already were.
	QuietRing time.Time
}

var errNotForJSON = errors.New("a session.Session has no JSON form; convert it with package protocol")

// MarshalJSON always fails, so that no field is published by accident.
func (Session) MarshalJSON() ([]byte, error) { return nil, errNotForJSON }

// UnmarshalJSON always fails too.
func (*Session) UnmarshalJSON([]byte) error { return errNotForJSON }

// Human is the address of the person's mailbox. No session's id is a bare word.
const Human = "human"

// Mailbox says how much mail waits, and nothing of what it says.
type Mailbox struct {
	Unread int `json:"unread"`
	// Newest is when the last of it arrived.
	Newest time.Time `json:"newest"`
}

// Alert is an event that waits for the person.
type Alert struct {
	Session string    `json:"session"`
	Kind    State     `json:"kind"`
	Since   time.Time `json:"since"`
	// Ring is when the alert last asked for a notification; zero if it asks for none.
	Ring time.Time `json:"ring,omitzero"`
	// Hushed alerts stay listed, but do not take over the deck.
	Hushed bool `json:"hushed,omitempty"`
}

// Find returns the session with the given id, or nil.
func (s *Snapshot) Find(id string) *Session {
	for i := range s.Sessions {
		if s.Sessions[i].ID == id {
			return &s.Sessions[i]
		}
	}
	return nil
}

// HasAlert reports whether the session with the given id has one.
func (s *Snapshot) HasAlert(id string) bool {
	return slices.ContainsFunc(s.Alerts, func(a Alert) bool { return a.Session == id })
}

// FindLive is like Find, but returns nil for a session that has ended.
func (s *Snapshot) FindLive(id string) *Session {
	if found := s.Find(id); found != nil && !found.Ended {
		return found
	}
	return nil
}

// Live lists the sessions that have not ended.
func (s Snapshot) Live() []Session {
	return slices.DeleteFunc(slices.Clone(s.Sessions), func(x Session) bool { return x.Ended })
}

// Waiting lists the alerts, and among them, hushed, the blocked sessions whose alerts were ignored or snoozed.
func (s *Snapshot) Waiting() []Alert {
	waiting := slices.Clone(s.Alerts)
	for i := range s.Sessions {
		agent := &s.Sessions[i]
		if agent.State.Blocked() && !s.HasAlert(agent.ID) {
			waiting = append(waiting, Alert{Session: agent.ID, Kind: agent.State, Since: agent.Since, Hushed: true})
		}
	}
	slices.SortStableFunc(waiting, func(a, b Alert) int { return cmp.Compare(b.Kind, a.Kind) })
	return waiting
}

// LostSessions is as in "3 lost sessions".
func (s *Snapshot) LostSessions() string { return s.LostCount().Text }

// LostCount is [Snapshot.LostSessions] with a code.
func (s *Snapshot) LostCount() message.Message {
	if s.Lost == 1 {
		return message.New("one_lost", "1 lost session")
	}
	return message.New("lost", "{count} lost sessions", s.Lost)
}

// Blocked counts the sessions that wait for the person, ignored ones included.
func (s *Snapshot) Blocked() int {
	n := 0
	for i := range s.Sessions {
		if s.Sessions[i].State.Blocked() {
			n++
		}
	}
	return n
}

// Fault returns the first problem that is a fault, which a setting that waits for approval is not.
func (s *Snapshot) Fault() (_ message.Message, found bool) {
	for _, problem := range s.Problems {
		if problem.Code != message.AwaitsApproval {
			return problem, true
		}
	}
	return message.Message{}, false
}

// CountByState says how many sessions are in each state, which is the index. It leaves out those of a host that is offline.
func (s *Snapshot) CountByState() []int {
	counts := make([]int, NeedsApproval+1)
	for i := range s.Sessions {
		if !s.Sessions[i].Offline {
			counts[s.Sessions[i].State]++
		}
	}
	return counts
}

// AdvisesRelay reports whether the person should be told of agentdeck run: there is no tmux, and no agent yet or one that takes no prompts.
func (s *Snapshot) AdvisesRelay() bool {
	outOfReach := func(x Session) bool {
		inTerminalHere := x.Host == Local && x.Task == "" && x.App == "" && !x.Ended
		return inTerminalHere && !slices.Contains(x.Can, OpQueue)
	}
	return s.NoTmux && (len(s.Sessions) == 0 || slices.ContainsFunc(s.Sessions, outOfReach))
}
