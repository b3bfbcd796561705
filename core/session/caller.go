package session

import (
	"cmp"
	"slices"
	"strings"

	"agentdeck/core/message"
)

// Caller is who asks for something: the person, a session, or with neither
// set, an agent that cannot be identified, such as one in a CLI's shared daemon.
type Caller struct {
	Person  bool
	Session string
	// Starter is the profile or else the provider of the session, by which the config knows it.
	Starter string
	// Grants are what it holds, and Withheld, what whoever started it lacked, so that no config gives it.
	Grants, Withheld Grants
	// Dir is where an agent that is no session works, if that is known.
	Dir string `json:"-"`
}

// ThePerson returns the caller who may do anything.
func ThePerson() Caller { return Caller{Person: true, Grants: AllGrants} }

// String names the caller in a message.
func (c Caller) String() string {
	switch {
	case c.Person:
		return "the person"
	case c.Session != "":
		return c.Session
	}
	return "an unidentified agent"
}

// LimitVariable limits a process and all below it to the grants that it lists. It is read
// from each of a caller's ancestors, so none can shed it, and it outlasts the coordinator.
const LimitVariable = "AGENTDECK_GRANTS"

// Limit returns the entry, as NAME=value, that must end the environment of an agent that c starts.
func (c Caller) Limit() string { return LimitVariable + "=" + c.Grants.String() }

// Bound returns l as c may ask for it: the agent is limited to what c holds.
func (c Caller) Bound(l Launch) Launch {
	if !c.Person {
		l.Limit = &c.Grants
	}
	return l
}

// Grants is a set of the things that an agent may do only if the person says so.
type Grants uint8

// The grants.
const (
	GrantRead     Grants = 1 << iota // look closer than the status does
	GrantWrite                       // act on sessions
	GrantFan                         // start sessions
	GrantRespond                     // answer dialogs
	GrantAdmin                       // change or stop AgentDeck itself
	GrantDelegate                    // start tasks, which run outside the agent's sandbox

	AllGrants = GrantDelegate<<1 - 1
)

// grantNames is in the order of the bits.
var grantNames = []string{"read", "write", "fan", "respond", "admin", "delegate"}

const noGrants = "none"

// ParseGrants returns the named grants, and those that they imply. None implies respond or delegate.
func ParseGrants(names []string) (g Grants, _ error) {
	for _, name := range names {
		i := slices.Index(grantNames, name)
		if i < 0 {
			return 0, message.New("unknown_grant", "there is no grant {grant:q}; use {known}", name, strings.Join(grantNames, ", "))
		}
		g |= 1 << i
	}
	if g&GrantAdmin != 0 {
		g |= GrantRead | GrantWrite | GrantFan
	}
	return g, nil
}

// Names lists the grants.
func (g Grants) Names() (names []string) {
	for i, name := range grantNames {
		if g&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// String is such as "read,write", or "none".
func (g Grants) String() string { return cmp.Or(strings.Join(g.Names(), ","), noGrants) }

// MarshalText implements [encoding.TextMarshaler].
func (g Grants) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. It skips what it does not know, as a later version may write.
func (g *Grants) UnmarshalText(text []byte) error {
	*g = 0
	for name := range strings.SplitSeq(string(text), ",") {
		known, _ := ParseGrants([]string{strings.TrimSpace(name)})
		*g |= known
	}
	return nil
}
