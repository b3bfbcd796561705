// Package caller works out who is asking: the person, or an agent with the grants that the config gives it.
package caller

import (
	"cmp"
	"os"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/lineage"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
)

// Granted returns what the config gives a session. Given no provider, it returns what every agent has.
type Granted func(provider, profile string) session.Grants

// Known is what the coordinator knows when it asks who is calling.
type Known struct {
	Sessions []session.Session
	// Home is the user's home folder.
	Home       string
	Granted    Granted
	Foreground *ForegroundLog
	// Unwatched is set if no coordinator runs, so that an agent may have come and gone unseen.
	Unwatched bool
}

// session returns the one whose agent the process is, or nil.
func (k Known) session(a lineage.Ancestor) *session.Session {
	at := slices.IndexFunc(k.Sessions, func(s session.Session) bool { return s.Key == a.Key() })
	if at < 0 || ownShell(a) {
		return nil
	}
	return &k.Sessions[at]
}

// Identify says who is behind the process pid.
func Identify(c *catalog.Catalog, pid int, k Known) session.Caller {
	all := c.WithShipped() // a rule file must not hide a CLI here
	line := all.Lineage(pid)
	if len(line) == 0 {
		return session.Caller{} // it has gone, and any limit with it
	}
	starter, byAgent := starterOf(all, line, k)
	line = append(line, starter...)
	who := session.Caller{Person: !byAgent && !marker.ServesTools(line[0].Args), Grants: k.Granted("", "")}
	inherited, limit, nearest := session.AllGrants, session.AllGrants, true
	for i, a := range line {
		its, limited := grantLimit(a)
		inherited &= its
		if (limited || a.IsCLI()) && livesIn(a, k.Home) {
			who.Person = false
		}
		s := k.session(a)
		if s == nil {
			continue
		}
		profile := marker.Profile(s.PID)
		if nearest && (s.Task != "" || line[:i+1].SpeaksFor(s.Provider, "")) {
			who.Session, who.Starter, who.Grants = s.ID, cmp.Or(profile, s.Provider), k.Granted(s.Provider, profile)
		}
		limit &= k.Granted(s.Provider, profile) // an agent may start another by itself
		who.Person, nearest = false, false
	}
	if who.Person {
		return session.ThePerson()
	}
	who.Grants, who.Withheld = who.Grants&limit&inherited, who.Grants&^limit|session.AllGrants&^inherited
	return who
}

// Asker returns the id of the session that a command under a CLI's shared daemon says it runs for, or "".
// Any process could say so, so it decides where a question or a notice goes, and never what a caller may do.
func Asker(c *catalog.Catalog, pid int, sessions []session.Session) string {
	for i := range sessions {
		s := &sessions[i]
		its := c.Named(s.Provider)
		variable := cmp.Or(its.Process.Conversation, its.Provider.Rules().Process.Conversation)
		if variable != "" && s.Conversation != "" && proc.Env(pid, variable)[variable] == s.Conversation {
			return s.ID
		}
	}
	return ""
}

// ownShell reports whether the process is the person's shell, which a report makes a session but not an agent.
func ownShell(a lineage.Ancestor) bool { return a.Interactive() && !a.IsCLI() && a.Label == "" }

// grantLimit returns the most that the process may hold, and whether it was started with a limit.
func grantLimit(a lineage.Ancestor) (session.Grants, bool) {
	most := session.AllGrants
	text, limited := proc.Env(a.PID, session.LimitVariable)[session.LimitVariable]
	if limited {
		_ = most.UnmarshalText([]byte(text)) // it takes any text
	}
	return most, limited
}

// livesIn is false for a process with another home folder, as when an agent tries AgentDeck in a throwaway one.
func livesIn(a lineage.Ancestor, home string) bool {
	its, err := os.Stat(proc.Env(a.PID, "HOME")["HOME"])
	ours, _ := os.Stat(home) // nil is the same as no file
	return err != nil || os.SameFile(its, ours)
}
