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
	"agentdeck/providers/rules/rulestest"
)

// These records have the fields of 2.192.0.
const (
	prompt = `"type":"message","role":"user","content":[{"text":"ZEBRA"}]`
	used   = `"providerData":{"model":"m","messageId":"a","rawUsage":{"prompt_tokens":100,"completion_tokens":7,"prompt_cache_hit_tokens":60}}`
	reply  = `"type":"message","role":"assistant","status":"completed",` + used
	call   = `"type":"function_call","name":"Bash","arguments":"ZEBRA",` + used
	// cutShort takes the fields of an error.
	cutShort = `"type":"message","role":"assistant","status":"incomplete","providerData":{"skipRun":true,"error":{%s}}`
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
	f.record("one", `"type":"function_call_result"`, reply, `"type":"turn-metrics"`, prompt+`,"providerData":{"skipRun":true}`)
	f.Want(session.Done, "")
	if got := f.Facts; *got.Tokens != (session.Tokens{Input: 110, Cached: 60, Output: 8}) || got.Title != "mine" || got.Model != "m" || got.CostUSD != nil || got.Skipped > 0 {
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

func TestHooksNameTheConversationAndItsRecordsSayHowATurnEnded(t *testing.T) {
	for want, ending := range map[session.State]string{
		session.Done:  reply,
		session.Idle:  fmt.Sprintf(cutShort, `"message":"Interrupted by user"`),
		session.Error: fmt.Sprintf(cutShort, `"message":"ZEBRA","status":400`),
	} {
		f := start(t)
		f.hook("UserPromptSubmit", "")
		f.record("two", prompt)
		f.hook("SessionStart", `,"source":"compact"`)
		f.Want(session.Running, "")
		f.record("two", ending)
		f.hook("Stop", `,"last_assistant_message":"ZEBRA"`)
		f.Want(want, "")
		if f.Facts.Conversation != "two" {
			t.Errorf("follows %q", f.Facts.Conversation)
		}
	}
}

func TestADenialFiresNoHookAndStillEndsTheWait(t *testing.T) {
	f := start(t)
	f.record("two", prompt, call)
	f.hook("PermissionRequest", `,"tool_name":"Bash"`)
	f.hook("Notification", `,"notification_type":"permission_prompt"`)
	f.Want(session.NeedsApproval, "Bash")
	f.record("two", `"type":"function_call_result","status":"incomplete","providerData":{"skipRun":true}`)
	f.Want(session.Idle, "")
}

func TestAQuestionIsAnnouncedAsAPermissionAndItsToolStartsOnceItIsAnswered(t *testing.T) {
	f := start(t)
	f.record("two", prompt, strings.Replace(call, "Bash", codebuddyhook.QuestionTool, 1))
	f.hook("Notification", `,"notification_type":"permission_prompt","message":"needs your permission to use AskUserQuestion"`)
	f.Want(session.NeedsInput, codebuddyhook.QuestionTool)
	f.Never(session.NeedsApproval)
	f.hook("PreToolUse", `,"tool_name":"AskUserQuestion"`)
	f.Want(session.Running, codebuddyhook.QuestionTool)
}

func TestScreens(t *testing.T) {
	rulestest.Screens(t, New().Rules(), "────────\n> %s\n────────\nmock-model · ? for shortcuts\n", map[string]string{
		"approval": "needs_approval", "question": "needs_input", "working": "running", "done": "idle|done|error",
	})
}

func TestAClockSetBackHidesNoDone(t *testing.T) {
	f := start(t)
	f.SetClockBack(func() {
		f.record("one", prompt, reply)
	})
}
