package grok

import (
	"context"
	"path/filepath"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

const summaryName = "summary.json"

// History implements [provider.Historian]. A conversation has no updates until its first prompt.
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	read := func(path string) session.Past {
		dir := filepath.Dir(path)
		summary := provider.ReadJSON(filepath.Join(dir, summaryName))
		if summary.Get("session_kind").Str == "subagent" {
			return session.Past{}
		}
		return session.Past{ID: follow.FolderName(path), Dir: summary.Get("info.cwd").Str, Title: titleOf(dir, summary)}
	}
	return provider.Archive{Root: a.Home, Pattern: "sessions/*/*/" + updatesName, ID: follow.FolderName, Read: read}.Search(ctx, q)
}

// titleOf returns a conversation's title. When the model gives none, the CLI puts the start of a prompt in its place.
func titleOf(dir string, summary gjson.Result) string {
	check := provider.NameCheck{Text: summary.Get("generated_title").Str}
	if check.Text == "" || summary.Get("title_is_manual").Bool() {
		return provider.Title(provider.Name{Text: check.Text, Origin: provider.Named})
	}
	for line := range provider.HeadAndTail(filepath.Join(dir, updatesName)) {
		update := tail.Parse(line).Get("params.update")
		if update.Get("sessionUpdate").Str != "user_message_chunk" {
			continue
		}
		text := update.Get("content.text").Str
		if text != "" && (text[0] == '/' || text[0] == '<') { // a skill or a command, whose arguments may be the title
			check.CompareExpanded(text)
		} else {
			check.Compare(text)
		}
	}
	return provider.Title(check.Name(true))
}

// cachedTitle is [titleOf] for a live conversation, whose summary changes at each step.
type cachedTitle struct {
	from  titleSource
	title string
}

type titleSource struct {
	text    string
	manual  bool
	prompts int
}

func (t *cachedTitle) of(dir string, summary gjson.Result, prompts int) string {
	from := titleSource{text: summary.Get("generated_title").Str, manual: summary.Get("title_is_manual").Bool(), prompts: prompts}
	if from != t.from {
		t.from = from
		t.title = titleOf(dir, summary)
	}
	return t.title
}
