package providers

import (
	"cmp"
	"os"
	"slices"

	"agentdeck/core/session"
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
func (k Known) session(a ancestor) *session.Session {
	at := slices.IndexFunc(k.Sessions, func(s session.Session) bool { return s.Key == a.Key() })
	if at < 0 || a.ownShell() {
		return nil
	}
	return &k.Sessions[at]
}

// Caller says who is behind the process pid.
func (c *Catalog) Caller(pid int, k Known) session.Caller {
	// A rule file can hide a CLI from the catalog, and must not thereby hide it here.
	all := &Catalog{clis: slices.Concat(c.clis, c.shipped)}
	line := all.lineage(pid)
	if len(line) == 0 {
		return session.Caller{} // it has gone, and any limit with it
	}
	starter, byAgent := all.starterOf(line, k)
	line = append(line, starter...)
	who := session.Caller{Person: !byAgent && !line[0].servesTools(), Grants: k.Granted("", "")}
	inherited, limit, nearest := session.AllGrants, session.AllGrants, true
	for i, a := range line {
		its, limited := a.limit()
		inherited &= its
		if (limited || a.cli != nil) && a.livesIn(k.Home) {
			who.Person = false
		}
		s := k.session(a)
		if s == nil {
			continue
		}
		profile, _ := Origin(s.Key)
		if nearest && (s.Task != "" || line[:i+1].speaksFor(s.Provider, "")) {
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
func (c *Catalog) Asker(pid int, sessions []session.Session) string {
	for i := range sessions {
		s := &sessions[i]
		its := c.named(s.Provider)
		variable := cmp.Or(its.Process.Conversation, its.provider.Rules().Process.Conversation)
		if variable != "" && s.Conversation != "" && proc.Env(pid, variable)[variable] == s.Conversation {
			return s.ID
		}
	}
	return ""
}

// ToolsCommand is the first argument of the MCP server.
const ToolsCommand = "mcp"

// servesTools reports whether the process acts for a model, even if that runs in a program that nobody tracks.
func (a ancestor) servesTools() bool { return len(a.args) > 1 && a.args[1] == ToolsCommand }

// ownShell reports whether the process is the person's shell, which a report makes a session but not an agent.
func (a ancestor) ownShell() bool { return a.interactive() && a.cli == nil && a.label == "" }

// limit returns the most that the process may hold, and whether it was started with a limit.
func (a ancestor) limit() (session.Grants, bool) {
	most := session.AllGrants
	text, limited := proc.Env(a.PID, session.LimitVariable)[session.LimitVariable]
	if limited {
		_ = most.UnmarshalText([]byte(text)) // it takes any text
	}
	return most, limited
}

// livesIn is false for a process with another home folder, as when an agent tries AgentDeck in a throwaway one.
func (a ancestor) livesIn(home string) bool {
	its, err := os.Stat(proc.Env(a.PID, "HOME")["HOME"])
	ours, _ := os.Stat(home) // nil is the same as no file
	return err != nil || os.SameFile(its, ours)
}
