package grok

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

const (
	folder     = "sessions/%2Fshop/"
	started    = `{"ts":"$T","type":"turn_started","model_id":"m"}`
	completed  = `{"ts":"$T","type":"turn_ended","outcome":"completed"}`
	requested  = `{"ts":"$T","type":"permission_requested","tool_name":"write"}`
	prompt     = `{"params":{"update":{"sessionUpdate":"user_message_chunk","content":{"text":"Paint the ` + watchtest.Secret + ` fence"}}}}`
	registered = `{"session_id":%q,"pid":%d,"opened_at":"$T"}`
)

// open starts a watcher on an agent with no screen, which holds the given conversations.
func open(t *testing.T, ids ...string) *watchtest.Rig {
	r := watchtest.New(t)
	a := provider.Agent{Key: session.Key{PID: 7}, Home: r.Home, Started: r.Now, Active: func() (time.Time, bool) { return time.Time{}, false }}
	entries := []string{watchtest.Stamp(fmt.Sprintf(registered, "earlier", 7), r.Now.Add(-time.Hour)), fmt.Sprintf(registered, "other", 8)}
	for _, id := range append(ids, "earlier", "other") {
		r.Write(folder+id+"/summary.json", "{}")
	}
	for _, id := range ids {
		entries = append(entries, fmt.Sprintf(registered, id, 7))
	}
	r.Write("active_sessions.json", watchtest.Stamp("["+strings.Join(entries, ",")+"]", r.Tick()))
	r.Drive(New().(cli).Look(a, r.Post))
	return r
}

func TestOnlyTheProcesssOwnConversationsCountHiddenOnesToo(t *testing.T) {
	r := open(t, "hidden", "shown")
	r.Append(folder+"other/events.jsonl", started)
	r.Append(folder+"earlier/events.jsonl", started)
	r.Want(session.Idle, "")
	r.Append(folder+"hidden/events.jsonl", started, requested)
	r.Want(session.NeedsApproval, "write")
}

func TestARequestThatARuleAnswersIsNoApproval(t *testing.T) {
	r := open(t, "a")
	r.Append(folder+"a/events.jsonl", started, requested)
	r.LookOnce()
	r.Append(folder+"a/events.jsonl", `{"ts":"$T","type":"permission_resolved","tool_name":"write","decision":"allow"}`, completed)
	r.Want(session.Done, "")
	r.Never(session.NeedsApproval)
}

func TestAnInterruptThatTakesThePromptBackEndsTheTurn(t *testing.T) {
	const decided = `{"ts":"$T","sid":%q,"msg":"shell.cancel.rewind_decision","ctx":{"rewind_disposition":"rewound"}}`
	r := open(t, "a")
	for range 2 {
		r.Append(folder+"a/events.jsonl", started)
		r.Append("logs/unified.jsonl", fmt.Sprintf(decided, "other"))
		r.Want(session.Running, "")
		r.Append("logs/unified.jsonl", fmt.Sprintf(decided, "a"))
		r.Want(session.Idle, "")
	}
}

func TestATitleThatWasCutFromThePromptIsHidden(t *testing.T) {
	r := open(t, "a")
	r.Append(folder+"a/updates.jsonl", prompt)
	for summary, want := range map[string]string{
		`{"generated_title":"Paint the ` + watchtest.Secret + `"}`: "",
		`{"generated_title":"Garden work"}`:                        "Garden work",
		`{"generated_title":"Paint","title_is_manual":true}`:       "Paint",
	} {
		r.Write(folder+"a/summary.json", summary)
		r.Look()
		if r.Facts.Title != want {
			t.Errorf("%s gave the title %q", summary, r.Facts.Title)
		}
	}
}
