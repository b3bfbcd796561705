package session

import (
	"slices"
	"time"
)

// Source is where evidence comes from. A lesser source ranks higher.
type Source uint8

// The sources, best first.
const (
	Report     Source = iota // the CLI says so itself: status file, API, hook
	Transcript               // its log or database
	OSC                      // the pane title
	Screen                   // a rule on the live foot of the pane
	Detect                   // the process alone
	Stall                    // a timeout
)

var sourceNames = []string{"report", "transcript", "osc", "screen", "detect", "stall"}

func (s Source) String() string { return sourceNames[s] }

// MarshalText implements [encoding.TextMarshaler].
func (s Source) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Source) UnmarshalText(text []byte) (err error) {
	*s, err = parseName[Source]("source", sourceNames, text)
	return err
}

// Claim is one source's opinion. It says only what that source can know, and
// weaker sources choose within it.
type Claim struct {
	Source Source `json:"source"`
	// States is empty to withdraw the source's last claim.
	States StateSet `json:"states"`
	// Tool is a tool's name, never its arguments.
	Tool string `json:"tool,omitempty"`
	// Failure is why the turn failed, or why it is blocked, if the source knows.
	Failure Reason `json:"failure,omitempty"`
	// Retrying is set while the CLI tries a failed request again.
	Retrying bool `json:"retrying,omitempty"`
	// At is when the claimed state began, or zero if it was found so. It stays
	// the same while the state holds: a later At is a new event, and alerts again.
	At time.Time `json:"at,omitzero"`
	// Once marks a one-off report, such as a hook, that nobody keeps up to date.
	Once bool `json:"once,omitempty"`
	// Why names the record or rule behind the claim. It never quotes the agent.
	Why string `json:"why,omitempty"`
}

// isDialog reports whether the claim says that a dialog is visible now.
func (c Claim) isDialog() bool {
	return (c.Source == OSC || c.Source == Screen) && c.States.Within(Blocked)
}

// Evidence holds each source's latest claim about one session.
type Evidence struct {
	claims [Detect]Claim
	// changedAt is when each source last changed its claim, which a busy machine may learn long after.
	changedAt [Detect]time.Time
	// LastActivity is the last sign of life: a new record, or output in the pane.
	LastActivity time.Time
	// Now, if set, lets Put date each change, and tell the claims from before the clock was set back.
	Now time.Time
}

// Put replaces the claim of c's source. A one-off report never replaces a
// standing one, and lapses when newer evidence contradicts it.
func (e *Evidence) Put(c Claim) {
	report := &e.claims[Report]
	if c.Source >= Detect { // these are verdicts, and never claims
		return
	}
	if c.Source == Report && report.outlasts(c, e.Now) {
		return
	}
	last := e.claims[c.Source]
	if last.States != 0 && (last.States != c.States || !last.At.Equal(c.At)) {
		e.changedAt[c.Source] = e.Now
	}
	e.claims[c.Source] = c
	if report.Once && slices.ContainsFunc(e.claims[:], func(other Claim) bool { return report.endedBy(other, e.Now) }) {
		*report = Claim{}
	}
}

// outlasts reports whether the report c stays in force when another arrives.
func (c Claim) outlasts(next Claim, now time.Time) bool {
	if next.Once {
		return c.States != 0 && (!c.Once || later(c.At, next.At, now))
	}
	return c.Once && next.States == 0 // a watcher withdraws only its own
}

// endedBy reports whether newer evidence contradicts c. A dialog that opens during a turn does not.
func (c Claim) endedBy(other Claim, now time.Time) bool {
	contradicts := other.States != 0 && other.States&c.States == 0 && later(other.At, c.At, now)
	return contradicts && (!other.isDialog() || !c.States.Has(Running))
}

// Claims lists the claims in force, best first.
func (e *Evidence) Claims() []Claim {
	var claims []Claim
	for _, c := range e.claims {
		if c.States != 0 {
			claims = append(claims, c)
		}
	}
	return claims
}
