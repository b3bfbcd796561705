// Package caller works out who is asking: the person, or an agent with the grants that the config gives it.
package caller

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"agentdeck/core/session"
	"agentdeck/core/subpath"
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
	chain := all.Lineage(pid)
	if len(chain) == 0 {
		return session.Caller{} // it has gone, and any limit with it
	}
	starter, byAgent := starterOf(all, chain, k)
	chain = append(chain, starter...)
	if !byAgent && isPerson(chain, k) {
		return session.ThePerson()
	}
	who := nearestAgent(chain, k)
	if who.Session == "" && !byAgent {
		who.Dir = untrackedDir(chain, k)
	}
	inherited := session.AllGrants // what the processes were started with
	granted := session.AllGrants   // what every agent above has, since an agent may start another by itself
	for _, a := range chain {
		limit, _ := grantLimit(a)
		inherited &= limit
		s := k.session(a)
		if s != nil {
			granted &= k.Granted(s.Provider, marker.Profile(s.PID))
		}
	}
	who.Withheld = who.Grants&^granted | session.AllGrants&^inherited
	who.Grants &= granted & inherited
	return who
}

// isPerson reports whether nothing in the chain is an agent, or acts for one.
func isPerson(chain lineage.Chain, k Known) bool {
	if marker.ServesTools(chain[0].Args) {
		return false
	}
	return !slices.ContainsFunc(chain, func(a lineage.Ancestor) bool { return looksLikeAgent(a, k.Home) || k.session(a) != nil })
}

// looksLikeAgent reports whether a process is a CLI or has a limit on its grants, be it a session or not.
func looksLikeAgent(a lineage.Ancestor, home string) bool {
	_, limited := grantLimit(a)
	return (limited || a.IsCLI()) && livesIn(a, home)
}

// untrackedDir returns the folder of the outermost agent in the chain, or else of the MCP server, since no model chose that.
// It is "" for the home folder and those above it, where a daemon or a desktop app starts.
func untrackedDir(chain lineage.Chain, k Known) string {
	pid := chain[0].PID
	for _, a := range chain {
		if looksLikeAgent(a, k.Home) {
			pid = a.PID
		}
	}
	dir := proc.Dir(pid)
	home, _ := filepath.EvalSymlinks(k.Home) // one that is gone is within nothing
	if subpath.Within(home, dir) {
		return ""
	}
	return dir
}

// nearestAgent returns the caller as the nearest session above it, if it may speak for that, and otherwise as any agent.
func nearestAgent(chain lineage.Chain, k Known) session.Caller {
	anyAgent := session.Caller{Grants: k.Granted("", "")}
	i := slices.IndexFunc(chain, func(a lineage.Ancestor) bool { return k.session(a) != nil })
	if i < 0 {
		return anyAgent
	}
	s := k.session(chain[i])
	if s.Task == "" && !chain[:i+1].SpeaksFor(s.Provider, "") {
		return anyAgent
	}
	profile := marker.Profile(s.PID)
	return session.Caller{Session: s.ID, Starter: cmp.Or(profile, s.Provider), Grants: k.Granted(s.Provider, profile)}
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
