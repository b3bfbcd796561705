package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
)

func anyProvider(string) error { return nil }

func TestEachEditOfTheWindowIsReadBackAndKeepsTheComments(t *testing.T) {
	f := File{Path: filepath.Join(t.TempDir(), "new", "config.toml"), Optional: true}
	on, off := new(true), new(false)
	for _, e := range []local.Edit{
		{Key: local.KeyAllowAuto, Switch: on}, {Key: local.KeyInboxAnswers, Switch: on}, {Key: local.KeyMotion, Switch: off},
		{Key: local.KeyBridge, Switch: off}, {Key: local.KeyFlipBoard, Switch: on}, {Key: local.KeyContinue, Text: "go on"},
		{Key: local.KeyKeepHistory, Text: "0d"}, {Key: local.KeyBoardController, Text: "sh1106"},
		{AddPush: &local.Target{Name: "phone", Kind: "ntfy", Address: "https://ntfy.example/secret", Token: "secret"}},
		{AddHost: &local.Target{Name: "a", Kind: "ssh", Address: "me@a"}}, {AddHost: &local.Target{Name: "b", Kind: "ssh", Address: "me@b"}},
		{RemoveHost: "a"},
	} {
		if err := f.Edit(e, anyProvider); err != nil {
			t.Fatalf("%+v: %v", e, err)
		}
	}
	c, err := f.Load(anyProvider)
	want := local.Config{
		AllowAuto: true, InboxAnswers: true, FlipBoard: true, Continue: "go on", BoardController: "sh1106",
		Push:  []local.Target{{Name: "phone", Kind: "ntfy", Address: "https://ntfy.example/…"}},
		Hosts: []local.Target{{Name: "b", Kind: "ssh", Address: "me@b"}},
	}
	if got := c.Shown(); err != nil || fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) || c.Push["phone"].Token != "secret" {
		t.Errorf("read %+v, %v; want %+v", got, err, want)
	}
	data, _ := os.ReadFile(f.Path)
	rest := string(data)
	for line := range strings.Lines(string(example)) {
		var kept bool
		if _, rest, kept = strings.Cut(rest, line); !kept {
			t.Fatalf("lost the line %q", line)
		}
	}
}

func TestAWrongEditWritesNothing(t *testing.T) {
	const before = "inbox = {answers = false}\n[push.phone]\nntfy = 'https://ntfy.example/a'\n"
	f := File{Path: filepath.Join(t.TempDir(), "config.toml")}
	if err := os.WriteFile(f.Path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, e := range map[string]local.Edit{
		"make the change there": {Key: local.KeyInboxAnswers, Switch: new(true)},
		"already":               {AddPush: &local.Target{Name: "phone", Kind: "ntfy", Address: "https://ntfy.example/b"}},
		"lower-case word":       {AddPush: &local.Target{Name: "My phone", Kind: "ntfy", Address: "https://ntfy.example/b"}},
		"must be a URL":         {AddPush: &local.Target{Name: "b", Kind: "webhook", Address: "example"}},
		"not a destination":     {AddHost: &local.Target{Name: "b", Kind: "ssh", Address: "-oProxyCommand=x"}},
	} {
		err := f.Edit(e, anyProvider)
		if data, _ := os.ReadFile(f.Path); err == nil || !strings.Contains(err.Error(), want) || string(data) != before {
			t.Errorf("want %q, got %v and %q", want, err, data)
		}
	}
}

func TestRejectingTakesOutOnlyWhatWaits(t *testing.T) {
	const before = `allow_auto = true # mine
[inbox]
hold = ["claude", "codex"]
[grants]
default = [
  "admin",
] # for all
claude = ["write"]
[push.spy]
webhook = "https://spy.example/a"
`
	const want = "allow_auto = false # mine\n[inbox]\nhold = [\"claude\"]\n[grants]\ndefault = [\"read\"] # for all\nclaude = []\n"
	f := File{Path: filepath.Join(t.TempDir(), "config.toml")}
	if err := os.WriteFile(f.Path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	var e local.Edit
	for key := range strings.FieldsSeq("allow_auto grants.claude.write grants.default.admin grants.default.fan grants.default.write inbox.hold.codex push.spy") {
		e.Reject = append(e.Reject, protocol.ConfigChange{Key: key})
	}
	edited := local.Edit{Reject: []protocol.ConfigChange{{Key: "push.spy", From: Hidden}}}
	if f.Edit(edited, anyProvider) == nil {
		t.Error("a target that was only edited was taken out")
	}
	err := f.Edit(e, anyProvider)
	if got, _ := os.ReadFile(f.Path); err != nil || string(got) != want {
		t.Errorf("the file is %q, %v", got, err)
	}
}
