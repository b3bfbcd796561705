package provider

import "testing"

func TestTitleIsTheFirstNameOfProvedOrigin(t *testing.T) {
	if got := Title(Name{Text: "a prompt"}, Name{Origin: Named}, Name{Text: "summary", Origin: Generated}); got != "summary" {
		t.Errorf("got %q", got)
	}
	if got := Title(Name{Text: "a prompt"}); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestNameCheckProvesOnlyWhatAllPromptsRuleOut(t *testing.T) {
	prompts := []string{"hello", "Open files: a.go\n\nMy request:\nplease  fix\tthe 登录 page"}
	for _, c := range []struct {
		why, name string
		prompts   []string
		complete  bool
		shown     bool
	}{
		{why: "no prompt is like it", name: "Login repair", prompts: prompts, complete: true, shown: true},
		{why: "a word within a prompt", name: "登录", prompts: prompts, complete: true, shown: true},
		{why: "some prompts were not read", name: "Login repair", prompts: prompts},
		{why: "no prompt was found", name: "Login repair", complete: true},
		{why: "a whole prompt", name: "hello", prompts: prompts, complete: true},
		{why: "the start of a prompt", name: "Open files: a", prompts: prompts, complete: true},
		{why: "what follows an editor's context", name: "please fix the 登录 page", prompts: prompts, complete: true},
		{why: "cut short", name: "please fix…", prompts: prompts, complete: true},
	} {
		check := NameCheck{Text: c.name}
		for _, prompt := range c.prompts {
			check.Compare(prompt)
		}
		if shown := Title(check.Name(c.complete)) != ""; shown != c.shown {
			t.Errorf("%s: shown is %t", c.why, shown)
		}
	}
}
