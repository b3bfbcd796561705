//go:build !darwin || cgo

package launch_test

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"agentdeck/app/demo"
	"agentdeck/core/message"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/screens"
	"agentdeck/ui/window/windowtest"
)

// machine answers as a coordinator does that has two CLIs and a profile.
type machine struct {
	auto    bool
	past    int
	refusal error
	// started is the id that a launch gives.
	started string
}

func (m machine) do(in session.Intent) (session.Result, error) {
	switch in.Op {
	case session.OpChoices:
		return session.Result{Choices: session.Choices{Auto: m.auto, Dirs: []string{"/src/" + cmp.Or(in.Launch.Host, "shop"), "/src/api"}, Starters: []session.Starter{
			{Name: "robo", Label: "Robo Code", Resumes: true}, {Name: "ada", Label: "Ada", Resumes: true}, {Name: "work", Label: "Ada", Profile: true},
		}}}, nil
	case session.OpHistory:
		return session.Result{Choices: session.Choices{Past: pastOf(in.Launch.Starter, m.past)}}, nil
	case session.OpNew, session.OpResume:
		return session.Result{Session: m.started, Message: message.Plain("Started")}, m.refusal
	}
	return session.Result{Reached: session.ReachedWindow}, nil
}

func pastOf(provider string, count int) (past []session.Past) {
	titles := []string{"fix login", "", "修复登录测试", strings.Repeat("a very long title ", 12)}
	for i := range count {
		age := time.Duration(i*i*40+len(provider)) * time.Minute
		past = append(past, session.Past{ID: fmt.Sprint(provider, i), Provider: provider, Title: titles[i%4], Dir: "/src/shop", At: windowtest.Start().Add(-age)})
	}
	return past
}

func open(t *testing.T, m machine, o windowtest.Options) *windowtest.Window {
	t.Helper()
	o.Screens = screens.All()
	o.Screens.Welcome = nil
	o.Client = windowtest.NewClient()
	o.Client.HandleIntents(m.do)
	windowtest.Handle(o.Client, local.ListFolder, func(q local.FolderQuery) (local.Folder, error) { return demo.NewMachine().ListFolder(t.Context(), q) })
	return windowtest.Open(t, o)
}

func openNew(t *testing.T, m machine, o windowtest.Options) *windowtest.Window {
	t.Helper()
	w := open(t, m, o)
	w.Shortcut(fyne.KeyN)
	w.Settle()
	return w
}

// wantActs checks the intents that were more than a question.
func wantActs(t *testing.T, w *windowtest.Window, want ...session.Intent) {
	t.Helper()
	w.Settle()
	got := slices.DeleteFunc(w.Client.Intents(), func(in session.Intent) bool {
		return in.Op != session.OpNew && in.Op != session.OpResume && in.Op != session.OpFocus
	})
	if !slices.Equal(got, want) {
		t.Errorf("asked for %+v, want %+v", got, want)
	}
}

func focus(id string) session.Intent { return session.Intent{Op: session.OpFocus, Target: id} }

func starting(starter, dir string) session.Intent {
	return session.Intent{Op: session.OpNew, Launch: session.Launch{Starter: starter, Dir: dir, Mode: session.Safe}}
}

func TestNewByKeyboardEndsAtTheTerminal(t *testing.T) {
	w := open(t, machine{started: "robo-1"}, windowtest.Options{})
	w.Shortcut(fyne.KeyN)
	w.Type("fix 1 test")
	w.Shortcut(fyne.KeyReturn) // before the choices have come
	want := starting("robo", "/src/shop")
	want.Prompt = "fix 1 test"
	wantActs(t, w, want, focus("robo-1"))
	if w.Shows("First prompt") {
		t.Error("the page is still open")
	}
}

func TestNewByMouseWithAProfileAndThePicker(t *testing.T) {
	w := openNew(t, machine{started: "ada-1"}, windowtest.Options{})
	for _, label := range []string{"Robo Code", "work (Ada)", "Browse…"} {
		w.Tap(label)
	}
	w.Settle()
	for _, label := range []string{"Up", "billing"} {
		w.Tap(label)
		w.Settle()
	}
	w.Tap("Use this folder")
	w.Tap("Start")
	wantActs(t, w, starting("work", filepath.FromSlash("/src/billing")), focus("ada-1"))
}

func TestAutoNeedsTheSettingAndAYes(t *testing.T) {
	w := openNew(t, machine{}, windowtest.Options{})
	w.Tap("Auto: never asks")
	w.AwaitText("Auto is off")
	w.Tap("Start")
	wantActs(t, w, starting("robo", "/src/shop"))

	w = openNew(t, machine{auto: true, started: "robo-1"}, windowtest.Options{})
	w.Tap("Auto: never asks")
	w.Tap("Start")
	w.Key(fyne.KeyReturn) // on Cancel
	wantActs(t, w)
	w.Tap("Start")
	w.Tap("Start in Auto")
	want := starting("robo", "/src/shop")
	want.Launch.Mode = session.Auto
	want.Launch.Confirmed = true
	wantActs(t, w, want, focus("robo-1"))
}

func TestAHostOffersItsOwnFolders(t *testing.T) {
	status := windowtest.StatusOf()
	status.Hosts = []session.Host{{Name: "build"}}
	w := openNew(t, machine{started: "robo-1@build"}, windowtest.Options{Status: status})
	w.Tap("This machine")
	w.Tap("build")
	w.Settle()
	if w.Shows("Browse…") {
		t.Error("this machine's folders are offered for a host")
	}
	w.Tap("Start")
	want := starting("robo", "/src/build")
	want.Launch.Host = "build"
	wantActs(t, w, want, focus("robo-1@build"))
}

func TestAFailureKeepsThePrompt(t *testing.T) {
	w := openNew(t, machine{refusal: errors.New("no such folder")}, windowtest.Options{})
	w.Type("my long prompt")
	w.Tap("Start")
	w.AwaitText("no such folder")
	w.AwaitText("my long prompt")
}

func TestAnAgentThatIsListedLateIsStillGoneTo(t *testing.T) {
	old := windowtest.Agent("robo-1", "old", session.NeedsApproval, 5)
	w := openNew(t, machine{}, windowtest.Options{}.With(old))
	w.Tap("Start")
	w.Advance(3 * time.Second)
	w.Show(windowtest.StatusOf(old, windowtest.Agent("robo-2", "new", session.Idle, 0)))
	w.Advance(time.Second)
	wantActs(t, w, starting("robo", "/src/shop"), focus("robo-2"))
}

func TestResumeFindsAConversationOfAnyCLIByKeyboard(t *testing.T) {
	w := open(t, machine{past: 3, started: "ada-1"}, windowtest.Options{})
	w.Shortcut(fyne.KeyR)
	w.Settle()
	w.Type("登录 ada")
	w.Key(fyne.KeyReturn)
	w.Key(fyne.KeyReturn)
	wantActs(t, w, session.Intent{Op: session.OpResume, Launch: session.Launch{Starter: "ada", Conversation: "ada2", Mode: session.Safe}}, focus("ada-1"))
}

func TestEachLook(t *testing.T) {
	windowtest.EachLook(t, func(t *testing.T, name string, o windowtest.Options) {
		o.Status.Hosts = []session.Host{{Name: "build"}}
		w := openNew(t, machine{past: 30}, o)
		w.AwaitText("/src/shop")
		w.Shot("new-" + name)
		w.Tap(w.Env.Tr("Browse…"))
		w.Settle()
		w.Tap(w.Env.Tr("Up"))
		w.AwaitText("billing")
		w.Shot("picker-" + name)
		w.Key(fyne.KeyEscape)
		w.Env.OpenResume()
		w.AwaitText(w.Env.Tr("{count} more; type to find one", 20))
		w.Shot("resume-" + name)
	})
}
