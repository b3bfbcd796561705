package claude

import (
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/providers/provider"
)

// copyName matches what /branch and /fork call a copy. They make it from a prompt, and file it as the
// person's or the model's. It outlives /clear, so it can name a conversation that is no copy.
var copyName = lazy.Regexp(`\((Fork|Branch)( \d+)?\)|⑂`)

// names folds the records that name a conversation.
type names struct {
	custom, generated string
	// copied is set if the conversation began as a copy of another, and typed is the last name given in a command.
	copied bool
	typed  string
}

func (n *names) record(r *record) {
	n.copied = n.copied || r.copied
	switch r.kind {
	case "ai-title":
		n.generated = strings.Clone(r.Get("aiTitle").Text())
	case "custom-title":
		n.custom = strings.Clone(r.Get("customTitle").Text())
	case "system":
		command, args := commandOf(r)
		name := strings.TrimSpace(args)
		if name != "" && (command == "rename" || command == "branch") {
			n.typed = strings.Clone(name)
		}
	}
}

// commandMarkup matches how older versions record a slash command and its arguments.
var commandMarkup = lazy.Regexp(`(?s)^<command-name>/(\w+)</command-name>.*?<command-args>(.*)</command-args>`)

// commandOf returns the slash command that a system record tells of, if any.
func commandOf(r *record) (command, args string) {
	run := r.Get("commandRun")
	command = run.Get("command").Text()
	if command != "" {
		return command, run.Get("args").Text()
	}
	match := commandMarkup().FindStringSubmatch(r.Get("content").Text())
	if match == nil {
		return "", ""
	}
	return match[1], match[2]
}

// name weighs a name that Claude Code says is of some origin. The CLI itself names a copy "for the person",
// so there only the command in which they typed a name proves that it is theirs.
func (n *names) name(text string, claimed provider.Origin) provider.Name {
	switch {
	case text == n.typed:
		return provider.Name{Text: text, Origin: provider.Named}
	case copyName().MatchString(text), n.copied && claimed == provider.Named:
		return provider.Name{Text: text}
	}
	return provider.Name{Text: text, Origin: claimed}
}

// title chooses among the conversation's names, its status file's, and a teammate's own.
func (n *names) title(s *status, teammate string) string {
	return provider.Title(
		n.name(s.Name, s.nameOrigin()),
		n.name(n.custom, provider.Named),
		provider.Name{Text: teammate, Origin: provider.Generated},
		n.name(n.generated, provider.Generated),
	)
}
