package launch

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// builtinOnce saves parsing all the rules for each case.
var builtinOnce = sync.OnceValue(catalog.Builtin)

// delegable names the CLIs that take tasks.
func delegable() (names []string) {
	for _, k := range builtinOnce().All() {
		if _, ok := k.Provider.(provider.Headless); ok {
			names = append(names, k.Name)
		}
	}
	return names
}

func headless(c *catalog.Catalog, job provider.Job) (Run, error) {
	recipe, err := NewRecipe(c, job.Provider, nil)
	if err != nil {
		return Run{}, err
	}
	recipe.Version = recipe.cli.Tested
	return recipe.Headless(context.Background(), job)
}

func TestALimitIsPassedOnOrRefused(t *testing.T) {
	for _, c := range []struct {
		job          provider.Job
		passed, flag string
		by           []string
	}{
		{provider.Job{MaxTurns: 7654}, "7654", "--max-turns", []string{"claude", "pi", "codebuddy"}},
		{provider.Job{Tools: []string{"zebra"}}, "zebra", "--tools", []string{"claude", "copilot", "pi", "codebuddy"}},
		{provider.Job{Allowed: []string{"zebra"}}, "zebra", "delegate.allow", []string{"claude", "copilot", "opencode", "pi", "gemini", "codebuddy"}},
	} {
		for _, cli := range delegable() {
			c.job.Provider, c.job.Prompt = cli, "Hello."
			run, err := headless(builtinOnce(), c.job)
			refusal := cli + " does not support"
			if len(c.job.Allowed) > 0 {
				refusal = cli + " cannot allow"
			}
			if slices.Contains(c.by, cli) {
				if err != nil || !strings.Contains(fmt.Sprint(run.Args, run.Env), c.passed) {
					t.Errorf("%s with %s: got %q, %q and %v", cli, c.flag, run.Args, run.Env, err)
				}
			} else if err == nil || !strings.HasPrefix(err.Error(), refusal) || !strings.Contains(err.Error(), c.flag) {
				t.Errorf("%s with %s: got %v, want a refusal", cli, c.flag, err)
			}
		}
	}
}

func TestAPathInATasksTextIsNotAttachedUnchecked(t *testing.T) {
	for cli, guard := range map[string]string{"claude": "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "codebuddy": `\@/etc`} {
		for prompt, want := range map[string]bool{"@/etc": true, "See\n@/etc": true, "看。@/etc": true, "See\u00a0@/etc": true, "me@/etc": false} {
			run, err := headless(builtinOnce(), provider.Job{Provider: cli, Prompt: prompt})
			if err != nil || strings.Contains(fmt.Sprint(run.Env, run.Stdin), guard) != want {
				t.Errorf("%s with %q: got %q, %q and %v", cli, prompt, run.Env, run.Stdin, err)
			}
		}
	}
}

func TestTheTaskStaysOffTheCommandLineAndIsNoCommand(t *testing.T) {
	for _, cli := range delegable() {
		for _, prompt := range []string{"--zebra", " \n/zebra", "@zebra", "zebra 斑马"} {
			run, err := headless(builtinOnce(), provider.Job{Provider: cli, Prompt: prompt})
			if err != nil || strings.Contains(fmt.Sprint(run.Args, run.Env), "zebra") || !strings.Contains(run.Stdin, strings.TrimSpace(prompt)) {
				t.Errorf("%s with %q: got %+v, %v", cli, prompt, run, err)
			}
			hasCommands := cli != "codex" && cli != "opencode"
			if first := strings.TrimSpace(run.Stdin)[0]; first == '/' && hasCommands || first == '@' && cli == "gemini" {
				t.Errorf("%s would obey %q", cli, run.Stdin)
			}
		}
	}
}

func TestBadJobsAreRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "robo.toml"), []byte("name = 'robo'\nlaunch = {command = ['robo'], safe = {}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := catalog.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	c.Launches["gemini"] = &rules.Launch{Command: []string{"gemini", "--yolo"}, Unasked: []string{"--yolo"}}
	for words, job := range map[string]provider.Job{
		"unknown provider": {Provider: "nope", Prompt: "x"},
		"no headless mode": {Provider: "robo", Prompt: "x"},
		"is not SAFE":      {Provider: "gemini", Prompt: "x"},
		"1 or more":        {Provider: "pi", Prompt: "x", MaxTurns: -1},
		`"--yolo" is not`:  {Provider: "pi", Prompt: "x", Tools: []string{"--yolo"}},
		`"" is not`:        {Provider: "pi", Prompt: "x", Tools: []string{""}},
		`"a&calc" is not`:  {Provider: "pi", Prompt: "x", Tools: []string{"mcp__a-b.c", "a&calc"}},
	} {
		if _, err := headless(c, job); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestPrepareWritesWhatTheArgumentsName(t *testing.T) {
	files := filepath.Join(t.TempDir(), "files")
	run, err := headless(builtinOnce(), provider.Job{Provider: "pi", Prompt: "x", Files: files})
	if _, made := os.Stat(files); err != nil || made == nil {
		t.Fatalf("got %v, and the folder %v", err, made)
	}
	if err := run.Prepare(); err != nil {
		t.Fatal(err)
	}
	if script, err := os.ReadFile(run.Args[slices.Index(run.Args, "--extension")+1]); err != nil || !bytes.Contains(script, []byte("tool_call")) {
		t.Errorf("got %q, %v", script, err)
	}
}
