//go:build !darwin || cgo

package settings

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"agentdeck/core/language"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
)

// meaning says in a sentence what approving a key allows. One that it does not know is given as it is.
func meaning(l language.Language, key string) string {
	key = session.PrintablePath(key)
	table, rest, _ := strings.Cut(key, ".")
	name, part, _ := strings.Cut(rest, ".")
	cli, tool, _ := strings.Cut(part, ".")
	byKey := map[string]string{
		local.KeyAllowAuto:    l.Tr("Agents may be started in Auto mode, where they act without asking"),
		local.KeyInboxAnswers: l.Tr("Agents' requests may be approved or denied from AgentDeck"),
		"inbox.remote":        l.Tr("Your other machines may see and answer the screens and questions of agents here"),
		"inbox.hold." + part:  l.Tr("The approvals of {cli} come to AgentDeck, and may be answered there", part),
		"focus.command":       l.Tr("This command is run whenever you go to a terminal"),
		"fan.setup":           l.Tr("This command is run in the new folder of each attempt of agentdeck fan"),

		"delegate.allow." + part:    l.Tr("Background tasks of {cli} may use {tool} without asking", cli, tool),
		"rules." + name + ".prompt": l.Tr("A rule file lets AgentDeck type prompts into {cli}", name),
		"rules." + name + ".answer": l.Tr("A rule file lets AgentDeck answer the requests of {cli}", name),
		"rules." + name + ".launch": l.Tr("A rule file sets how {cli} is started", name),
	}
	byTable := map[string]string{
		"grants":    grantMeaning(l, name, part),
		"profiles":  l.Tr("Agents may be started with the profile “{name}”", rest),
		"providers": l.Tr("{cli} is started with this command", name),
		"hosts":     l.Tr("AgentDeck connects to the machine “{name}”", rest),
		"push":      l.Tr("Alerts are sent to “{name}”, with the titles and folders of sessions", rest),
	}
	return cmp.Or(byKey[key], byTable[table], key)
}

// grantMeaning is empty for a grant that it does not know.
func grantMeaning(l language.Language, holder, grant string) string {
	who := l.Tr("Each {cli} agent", holder)
	if holder == "default" {
		who = l.Tr("Every agent")
	}
	return map[string]string{
		"read":     l.Tr("{who} may read other sessions' screens, queued prompts and history", who),
		"write":    l.Tr("{who} may send prompts to other sessions, and stop or close them", who),
		"fan":      l.Tr("{who} may start and resume other agents", who),
		"delegate": l.Tr("{who} may start background tasks, outside its own sandbox", who),
		"respond":  l.Tr("{who} may approve other agents' requests and answer their questions, in your place", who),
		"admin":    l.Tr("{who} may change AgentDeck's preferences, clear its history and quit it", who),
	}[grant]
}

// spell writes a change's JSON with a line for each field, as the config file does.
func spell(value string) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(value), &fields) != nil || len(fields) == 0 {
		return session.PrintableLines(value)
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		lines = append(lines, name+" = "+string(fields[name]))
	}
	return session.PrintableLines(strings.Join(lines, "\n"))
}
