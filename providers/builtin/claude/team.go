package claude

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// teammate is a process that an agent team's lead has started in a pane. It keeps no status
// file, so its transcript is known by the names that it shares with its command line.
type teammate struct{ team, name, lead string }

// teammateMessage starts a prompt from another member of the team, which has no origin.
const teammateMessage = "<teammate-message"

// teammateOf returns the zero teammate for any other process.
func teammateOf(a provider.Agent) (m teammate) {
	m.team, _ = a.Option("--team-name")
	m.name, _ = a.Option("--agent-name")
	m.lead, _ = a.Option("--parent-session-id")
	return m
}

// findConversation returns the id of its newest conversation since a time, if any, and the folder where that will be: the lead's.
func (m teammate) findConversation(home string, since time.Time) (id, folder string) {
	lead := locate(home, m.lead)
	if lead == "" {
		return "", ""
	}
	folder = filepath.Dir(lead)
	entries, _ := os.ReadDir(folder) // no folder, no transcript
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := entry.Info()
		if err == nil && path != lead && info.ModTime().After(since) && m.wrote(path) {
			id = transcriptID(path)
			since = info.ModTime()
		}
	}
	return id, folder
}

// wrote judges a transcript by its first message.
func (m teammate) wrote(path string) bool {
	for line := range provider.HeadAndTail(path) {
		if gjson.GetBytes(line, "type").Str == "user" {
			return gjson.GetBytes(line, "teamName").Str == m.team && gjson.GetBytes(line, "agentName").Str == m.name
		}
	}
	return false
}

// leadWakeDelay is how long after a teammate has come to rest its lead may be woken with the news.
const leadWakeDelay = 3 * time.Second

// teamIdleSince returns since when the status file has said "busy" only because the session leads a team, as it does for as
// long as a teammate exists: the lead has finished its turn, and no teammate or subagent is at work. Otherwise it is zero.
// It also returns the files of the teams that it read.
func (w *watcher) teamIdleSince() (since time.Time, paths []string) {
	lead := &w.conv.main.turn
	leadWorks := lead.Open() && !lead.Replied()
	if leadWorks || lead.Last().Before(w.status.StatusUpdatedAt.time()) || w.conv.subagentWorks() {
		return time.Time{}, nil
	}
	teams := filepath.Join(w.agent.Home, "teams")
	entries, _ := os.ReadDir(teams) // no folder, no teams
	for _, entry := range entries {
		path := filepath.Join(teams, entry.Name(), "config.json")
		data, _ := tail.ReadFile(path) // unreadable names no lead
		team := gjson.ParseBytes(data)
		leads := team.Get("leadSessionId").Str == w.conv.id || team.Get("leadProcess.pid").Int() == int64(w.status.PID)
		if !leads {
			continue
		}
		paths = append(paths, path)
		info, err := os.Stat(path)
		if err == nil && teammatesIdle(team) {
			return info.ModTime(), paths
		}
	}
	return time.Time{}, paths
}

// teammatesIdle reports whether a team has members besides its lead, and none of them is at work.
func teammatesIdle(team gjson.Result) bool {
	isLead := func(member gjson.Result) bool { return member.Get("agentType").Str == "team-lead" }
	works := func(member gjson.Result) bool { return member.Get("isActive").Type != gjson.False }
	teammates := slices.DeleteFunc(team.Get("members").Array(), isLead)
	return len(teammates) > 0 && !slices.ContainsFunc(teammates, works)
}

// subagentWorks reports whether a subagent has been at work in the latest turn, and has yet to answer.
func (c *conversation) subagentWorks() bool {
	return c.ofSubagents.lastWork.After(c.main.turn.Latest().Start)
}
