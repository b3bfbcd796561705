package gemini

import (
	"os"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/rules/rulestest"
)

func TestOnlyALiveDialogAtTheFootOfTheScreenBlocks(t *testing.T) {
	const approval, input, rest = "needs_approval", "needs_input", "idle|done|error"
	rulestest.Screens(t, New().Rules(), "────\n Shift+Tab to accept edits\n > %s\n workspace\n ~/shop\n", map[string]string{
		"reconnecting": "running retrying",
		"command":      approval, "edit": approval, "subapproval": approval, "trust": approval,
		"question": input, "login": input, "streaming": "running", "fresh": rest, "error": rest, "menu": "",
		"quota": input + " limit", "apikey": input, "silent": "running", "vim": rest, "compressing": "running",
	})
}

func TestASilentCommandWaitsOnlyIfItsLastLineAsks(t *testing.T) {
	capture, err := os.ReadFile("testdata/screens/silent-80.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]session.StateSet{
		"started":                 session.SetOf(session.Running),
		"Compiling:":              session.SetOf(session.Running),
		"Go on? [Y/n]":            session.SetOf(session.NeedsInput),
		"[sudo] password for me:": session.SetOf(session.NeedsInput),
	} {
		r := New().Rules().Read(strings.Replace(string(capture), "│ started", "│ "+line, 1), "✋  Action Required (shop)")
		if r.Screen.States != want || r.Title.States&want == 0 {
			t.Errorf("after %q, the screen says %q and the title %q", line, r.Screen.States, r.Title.States)
		}
	}
}

func TestAReadyTitleSaysNothing(t *testing.T) {
	rulestest.Titles(t, New().Rules(), map[string]string{
		"✋  Action Required (shop)   ": "needs_input|needs_approval", "✦  Working… (shop)": "running", "⏲  Working… (shop)": "running",
		"✦  Action Required, it thinks (shop)": "running", "◇  Ready (shop)": "", "Gemini CLI (shop)": "",
	})
}

func TestHeadlessRunsAndToolsAreNoSessions(t *testing.T) {
	rulestest.Commands(t, New().Rules(), map[string]bool{
		"node /usr/bin/gemini": true, "node --max-old-space-size=12051 /usr/bin/gemini --resume latest": true,
		"node /usr/lib/node_modules/@google/gemini-cli/bundle/gemini.js": true,
		"node /usr/bin/gemini -p hello":                                  false, "gemini mcp list": false, "node /src/gemini/server.js": false,
	})
}

func TestThePlaceholderIsNoDraft(t *testing.T) {
	for line, want := range map[string]bool{"  Type your message or @path/to/file": false, "fix it": true} {
		screen := "▄▄▄▄\n > " + line + "\n▀▀▀▀\n workspace\n"
		if got := New().Rules().Read(screen, "").Draft; got != want {
			t.Errorf("%q is a draft: %t", line, got)
		}
	}
}
