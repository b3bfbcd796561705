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
		{why: "a prompt without its link", name: "see the page now", prompts: []string{"see [the page](http://a/b) now"}, complete: true},
		{why: "the same, with no spaces", name: "看看这个页面", prompts: []string{"看看[这个](http://a/b)页面"}, complete: true},
		{why: "a prompt without its fence", name: "why x := 1 fails", prompts: []string{"why\n```go\nx := 1\n```\nfails"}, complete: true},
		{why: "a prompt without its numbers", name: "build test", prompts: []string{"1. build\n2) test"}, complete: true},
		{why: "a prompt without its tags", name: "a bold & b", prompts: []string{"a <b>bold</b> &amp; b"}, complete: true},
		{why: "other words than a list has", name: "build and test", prompts: []string{"1. build\n2. test"}, complete: true, shown: true},
		{why: "some words of a plain prompt", name: "Fix login", prompts: []string{"Fix the login page"}, complete: true, shown: true},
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
