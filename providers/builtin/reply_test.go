package builtin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/providers/provider"
)

const thread = "019b0000-0000-7000-8000-000000000000"

// dialects spell each event as a CLI's transcript does, with $ for its text. OpenCode has a database, and a test of its own.
var dialects = map[string]struct {
	file   string
	events map[string]string
}{
	"claude": {"projects/shop/" + thread + ".jsonl", map[string]string{
		"prompt": `{"type":"user","origin":{"kind":"human"},"message":{"content":"$"}}`,
		"call": `{"type":"assistant","message":{"id":"$","content":[{"type":"text","text":"$"}]}}
			{"type":"assistant","message":{"id":"$","content":[{"type":"tool_use"}]}}
			{"type":"user","message":{"content":[{"type":"tool_result","content":"$"}]}}`,
		"reply": `{"type":"assistant","message":{"id":"$","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"$"}]}}`,
		"cut":   `{"type":"assistant","isAbortedMidStream":true,"message":{"content":[{"type":"text","text":"$"}]}}`,
	}},
	"codex": {"sessions/2025/12/08/rollout-x-" + thread + ".jsonl", map[string]string{
		"prompt": `{"payload":{"type":"task_started"}}
			{"payload":{"type":"message","role":"user","content":[{"text":"$"}]}}
			{"payload":{"type":"message","role":"user","content":[{"text":"<environment_context>"}]}}`,
		"call":  `{"payload":{"type":"message","role":"assistant","content":[{"text":"$"}]}}`,
		"reply": `{"payload":{"type":"task_complete","last_agent_message":"$"}}`,
		"cut":   `{"payload":{"type":"task_complete","last_agent_message":"$","error":{}}}`,
	}},
	"copilot": {"session-state/" + thread + "/events.jsonl", map[string]string{
		"prompt": `{"type":"user.message","data":{"content":"$"}}`,
		"call": `{"type":"assistant.message","data":{"content":"$","toolRequests":[{}]}}
			{"type":"assistant.message","agentId":"sub","data":{"content":"$"}}`,
		"reply": `{"type":"assistant.message","data":{"content":"$","toolRequests":[]}}`,
		"cut": `{"type":"assistant.message","data":{"content":"$"}}
			{"type":"abort"}`,
	}},
	"gemini": {"tmp/shop/chats/session-2026-01-02T15-04-019b0000.jsonl", map[string]string{
		"prompt": `{"type":"user","timestamp":"2026-01-02T15:04:05Z","content":[{"text":"$"}]}`,
		"call": `{"type":"gemini","timestamp":"2026-01-02T15:04:05Z","model":"m","content":"$","toolCalls":[{}]}
			{"type":"user","timestamp":"2026-01-02T15:04:05Z","content":[{"functionResponse":{"name":"$"}}]}`,
		"reply": `{"type":"gemini","timestamp":"2026-01-02T15:04:05Z","model":"m","content":"$"}
			{"type":"gemini","timestamp":"2026-01-02T15:04:00Z","model":"m","content":"a late copy"}`,
		"cut": `{"type":"gemini","timestamp":"2026-01-02T15:04:05Z","model":"m","content":"$"}
			{"type":"info","timestamp":"2026-01-02T15:04:05Z","content":"Request cancelled."}`,
	}},
	"pi": {"sessions/--shop--/any.jsonl", map[string]string{
		"prompt": `{"message":{"role":"user","content":[{"type":"text","text":"$"}]}}`,
		"call":   `{"id":"$","message":{"role":"assistant","stopReason":"toolUse","content":[{"type":"text","text":"$"},{"type":"toolCall"}]}}`,
		"reply":  `{"id":"$","message":{"role":"assistant","stopReason":"stop","content":[{"type":"thinking"},{"type":"text","text":"$"}]}}`,
		"cut":    `{"id":"$","message":{"role":"assistant","stopReason":"aborted","content":[{"type":"text","text":"$"}]}}`,
	}},
	"qwen": {"projects/-shop/chats/" + thread + ".jsonl", map[string]string{
		"prompt": `{"type":"user","message":{"parts":[{"text":"$"}]}}`,
		"call":   `{"type":"assistant","usageMetadata":{},"message":{"parts":[{"text":"$"},{"functionCall":{}}]}}`,
		"reply":  `{"type":"assistant","usageMetadata":{},"message":{"parts":[{"text":"hm","thought":true},{"text":"$"}]}}`,
		"cut":    `{"type":"assistant","message":{"parts":[{"text":"$"}]}}`,
	}},
	"grok": {"sessions/%2Fshop/" + thread + "/updates.jsonl", map[string]string{
		"prompt": `{"params":{"update":{"sessionUpdate":"user_message_chunk","content":{"text":"$"}}}}`,
		"call": `{"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"$"}}}}
			{"params":{"update":{"sessionUpdate":"tool_call"}}}`,
		"reply": `{"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"$"}}}}
			{"params":{"update":{"sessionUpdate":"turn_completed","stop_reason":"end_turn"}}}`,
		"cut": `{"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"$"}}}}
			{"params":{"update":{"sessionUpdate":"turn_completed","stop_reason":"cancelled"}}}`,
	}},
	"kimi": {"sessions/wd_shop_26315ce1e935/" + thread + "/agents/main/wire.jsonl", map[string]string{
		"prompt": `{"type":"turn.prompt","origin":{"kind":"user"},"input":[{"text":"$"}]}`,
		"call": `{"type":"context.append_loop_event","event":{"type":"content.part","part":{"text":"$"}}}
			{"type":"context.append_loop_event","event":{"type":"tool.call"}}`,
		"reply": `{"type":"context.append_loop_event","event":{"type":"content.part","part":{"text":"$"}}}
			{"type":"turn.ended","reason":"completed"}`,
		"cut": `{"type":"context.append_loop_event","event":{"type":"content.part","part":{"text":"$"}}}
			{"type":"turn.ended","reason":"cancelled"}`,
	}},
	"codebuddy": {"projects/shop/" + thread + ".jsonl", map[string]string{
		"prompt": `{"type":"message","role":"user","content":[{"text":"$"}]}`,
		"call": `{"type":"message","role":"assistant","status":"completed","content":[{"text":"$"}]}
			{"type":"function_call"}`,
		"reply": `{"type":"message","role":"assistant","status":"completed","content":[{"text":"$"}]}`,
		"cut":   `{"type":"message","role":"assistant","status":"incomplete","content":[{"text":"$"}]}`,
	}},
}

func TestAReplyIsNeverAnotherTurnsOrAPartOfOne(t *testing.T) {
	const earlier = "prompt:old reply:stale "
	stories := map[string]string{
		earlier:                           "",
		earlier + "call:MARK reply:other": "",
		earlier + "prompt:MARK":           "",
		earlier + "prompt:MARK call:look": "",
		earlier + "prompt:MARK cut:half":  "",
		earlier + "prompt:MARK cut:half prompt:next reply:other":               "",
		earlier + "prompt:MARK call:look reply:答案":                             "答案",
		earlier + "prompt:MARK reply:answer prompt:next call:look reply:other": "answer",
	}
	for _, p := range All() {
		replier, ok := p.(provider.Replier)
		dialect, spelled := dialects[p.Rules().Name]
		if !ok && p.Rules().Tested != "" {
			t.Errorf("%s cannot be asked", p.Rules().Name)
		}
		if !ok || !spelled {
			continue
		}
		a := provider.Agent{Home: t.TempDir(), Dir: "/shop"}
		save(t, filepath.Join(a.Home, "projects.json"), `{"projects":{"/shop":"shop"}}`)
		for story, want := range stories {
			var records strings.Builder
			events := strings.Fields(story)
			for _, event := range events {
				kind, text, _ := strings.Cut(event, ":")
				records.WriteString(strings.ReplaceAll(dialect.events[kind], "$", text) + "\n")
			}
			save(t, filepath.Join(a.Home, dialect.file), records.String())
			got, err := replier.Reply(t.Context(), a, provider.Question{Mark: "MARK", Conversation: thread, Asked: time.Now().Add(-time.Hour)})
			if err != nil || got.Text != want || got.Found != slices.Contains(events, "prompt:MARK") || !got.Over && slices.Contains(events, "prompt:next") {
				t.Errorf("%s, after %s: got %+v, %v; want %q", p.Rules().Name, story, got, err, want)
			}
		}
	}
}

func save(t *testing.T, path, content string) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(content), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
