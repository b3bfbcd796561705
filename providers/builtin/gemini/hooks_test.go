package gemini

import (
	"fmt"
	"path/filepath"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/gemini/geminihook"
)

func (f *fixture) hook(event, fields string) {
	n := geminihook.Trim(fmt.Appendf(nil, `{"hook_event_name":%q,"transcript_path":%q%s}`, event, filepath.Join(f.Home, f.name), fields), f.Now)
	n.At = f.Tick()
	f.Deliver(n)
}

func TestHooksTellApartProcessesThatStartTogether(t *testing.T) {
	first := newFixture(t)
	first.Pass(2 * startupWindow)
	a, b := first.another(), first.another()
	for _, f := range []*fixture{a, b} {
		f.open()
	}
	a.say()
	for _, f := range []*fixture{a, b, a} {
		f.Look()
	}
	if a.Facts.Tokens != nil {
		t.Fatal("it has numbers with no hook")
	}
	a.hook("AfterTool", "")
	a.Want(session.Done, "")
}

func TestAResumeIsFollowedAlthoughItsHookNamesTheEmptyChatThatItOpensFirst(t *testing.T) {
	old := newFixture(t)
	old.say()
	old.Pass(2 * startupWindow)
	f := old.another("--resume", "latest")
	f.folder.chats--
	f.open()
	f.hook("SessionStart", `,"source":"resume"`)
	f.resume(old)
	f.Want(session.Idle, "")
	f.WantInput(1000)
}

func TestWithNoTitleAHookShowsTheDialog(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, answer("1", scheduled("run_shell_command")))
	f.hook("Notification", `,"notification_type":"ToolPermission","message":"ZEBRA","details":{"type":"exec"}`)
	f.Want(session.NeedsApproval, "run_shell_command")
	f.hook("AfterTool", "")
	f.Want(session.Running, "run_shell_command")
}
