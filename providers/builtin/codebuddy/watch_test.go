package codebuddy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/codebuddy/codebuddyhook"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

// These records follow public descriptions. None is from the real program.
const (
	prompt = `"type":"message","role":"user","content":[{"text":"ZEBRA"}]`
	used   = `"providerData":{"model":"m","messageId":"a","rawUsage":{"prompt_tokens":100,"completion_tokens":7,"prompt_cache_hit_tokens":60}}`
	reply  = `"type":"message","role":"assistant","status":"completed",` + used
	call   = `"type":"function_call","name":"Bash","arguments":"ZEBRA",` + used
)

type fixture struct {
	*watchtest.Rig
	w *watcher
}

func start(t *testing.T) fixture {
	r := watchtest.New(t)
	w := &watcher{rules: New().Rules(), agent: provider.Agent{Key: session.Key{PID: 7}, Home: r.Home, Started: r.Now}, out: provider.Publisher{Post: r.Post}}
	r.Drive(w.look)
	r.Write("sessions/7.json", `{"sessionId":"one"}`)
	return fixture{r, w}
}

func (f fixture) record(name string, records ...string) {
	for _, r := range records {
		f.Append("projects/shop/"+name+".jsonl", fmt.Sprintf(`{"timestamp":%d,%s}`, f.Tick().UnixMilli(), r))
	}
}

func (f fixture) hook(event, fields string) {
	n := codebuddyhook.Trim(fmt.Appendf(nil, `{"hook_event_name":%q,"session_id":"two"%s}`, event, fields), f.Now)
	n.At = f.Tick()
	f.Deliver(n)
}

func TestATurnIsFollowedWithNoHooks(t *testing.T) {
	f := start(t)
	f.record("one", prompt, reply)
	f.LookOnce()
	f.record("one", call, `"type":"ai-title","aiTitle":"made up"`, `"type":"custom-title","customTitle":"mine"`)
	f.record("one/subagents/agent-1", `"type":"reasoning","message":{"usage":{"input_tokens":10,"output_tokens":1}}`)
	f.Want(session.Running, "Bash")
	f.Never(session.Done)
	f.record("one", `"type":"function_call_result"`, reply, strings.Replace(prompt, "ZEBRA", "<command-name>", 1))
	f.Want(session.Done, "")
	if got := f.Facts; *got.Tokens != (session.Tokens{Input: 110, Cached: 60, Output: 8}) || got.Title != "mine" || got.Model != "m" || got.CostUSD != nil {
		t.Errorf("got %+v with %+v", got, got.Tokens)
	}
	f.record("one", prompt, strings.Replace(reply, "completed", "incomplete", 1))
	f.Want(session.Idle, "")
}

func TestAPidFileThatNamesAnOldConversationGivesNoDoneAndNoNumbers(t *testing.T) {
	f := start(t)
	f.record("one", prompt, reply)
	f.Want(session.Done, "")
	f.Now, f.States = f.Now.Add(time.Minute), nil
	for _, title := range []string{"⠋ work", "✳ work"} {
		f.Title = title
		f.Want(session.Unknown, "")
	}
	f.Never(session.Done)
	if f.Facts.Tokens != nil {
		t.Errorf("it still has the numbers %+v", f.Facts.Tokens)
	}
}

func TestHooksNameTheConversationAndAloneSayDone(t *testing.T) {
	f := start(t)
	f.hook("UserPromptSubmit", "")
	f.record("two", prompt, reply)
	f.hook("SessionStart", `,"source":"compact"`)
	f.hook("Stop", `,"agent_id":"sub"`)
	f.Want(session.Running, "")
	f.Never(session.Done)
	f.hook("Stop", `,"last_assistant_message":"ZEBRA"`)
	f.hook("StopFailure", "")
	if f.Want(session.Done, ""); f.Facts.Conversation != "two" {
		t.Errorf("follows %q", f.Facts.Conversation)
	}
	f.hook("UserPromptSubmit", "")
	f.hook("StopFailure", "")
	f.Want(session.Error, "")
}

func TestAnInterruptFiresNoHookAndStillEndsTheWait(t *testing.T) {
	f := start(t)
	f.record("two", prompt, call)
	f.hook("PermissionRequest", `,"tool_name":"Bash"`)
	f.Want(session.NeedsApproval, "Bash")
	f.record("two", strings.Replace(reply, "completed", "incomplete", 1))
	f.Want(session.Idle, "")
}

func TestAClockSetBackHidesNoDone(t *testing.T) {
	f := start(t)
	f.SetClockBack(func() {
		f.record("one", prompt, reply)
	})
}
