package catalog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/session"
)

func TestCapturedDialogsShowNoEmptyPromptAndPromptsAreFound(t *testing.T) {
	for _, k := range Builtin().clis {
		files, _ := filepath.Glob(filepath.Join("..", "builtin", k.Name, "testdata", "screens", "*.txt"))
		if k.Prompt == nil {
			continue
		}
		if len(files) == 0 {
			t.Errorf("%s has a prompt rule, but no captures", k.Name)
		}
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			screen := strings.TrimRight(string(data), " \n")
			in, found := k.Prompt.Read(screen, screen)
			switch states := k.ReadScreen(screen).States; {
			case states.Within(session.Blocked) && found && in.Empty:
				t.Errorf("%s is a dialog, but reads as an empty prompt", file)
			case states.Within(session.Unblocked) && !found:
				t.Errorf("%s is %s, but has no input box", file, states)
			}
		}
	}
}

func TestUsersPromptRulesAreKeptApart(t *testing.T) {
	dir, name := t.TempDir(), Builtin().Names()[0]
	for file, text := range map[string]string{
		"a.toml": "name = '" + name + "'\nprompt.box = '> (.*)'",
		"b.toml": "name = 'enter'\nprompt = { box = '> (.*)', interrupt = ['C-m'] }",
		"c.toml": "name = 'boxless'\nprompt.box = '>'",
		"d.toml": "name = 'mine'\nprompt.box = '> (.*)'",
	} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Load(dir)
	if err == nil || !strings.Contains(err.Error(), "could answer a dialog") || !strings.Contains(err.Error(), "one group") {
		t.Errorf("the bad files gave %v", err)
	}
	if c.PromptRule("mine") == nil || c.PromptRule(name).Box.String() != "> (.*)" {
		t.Error("the user's rules are not in force")
	}
	c.Prompts = nil
	if c.PromptRule("mine") != nil || c.PromptRule(name).Box.String() != Builtin().PromptRule(name).Box.String() {
		t.Error("the user's rules stay in force once taken away")
	}
}
