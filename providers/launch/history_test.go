package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
)

func recipeIn(t testing.TB, name string, files map[string]string) Recipe {
	t.Helper()
	r, err := NewRecipe(catalog.Builtin(), name, map[string]string{"HOME": filepath.Join(t.TempDir(), "[a] 家")})
	for file, content := range files {
		if path := filepath.Join(r.Home(), file); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			err = os.WriteFile(path, []byte(content+"\n"), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAHistoryTitleIsNeverAPrompt(t *testing.T) {
	const id = "00000000-0000-7000-8000-00000000000"
	rollout := func(n, meta string) string {
		return `{"timestamp":"2026-01-02T15:04:05Z","type":"session_meta","payload":{"id":"` + id + n + `","cwd":"/a"` + meta + `}}
{"timestamp":"2026-01-02T15:04:06Z","type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":"secret plan for today"}]}}}`
	}
	huge := `{"type":"user","cwd":"/a","message":"` + strings.Repeat("secret ", 100_000) + `"}`
	for name, files := range map[string]map[string]string{
		"claude": {
			"projects/p/a.jsonl":       huge + "\n" + `{"type":"assistant","cwd":"/a"}` + "\n" + `{"type":"ai-title","aiTitle":"Named"}`,
			"projects/p/b.jsonl":       `{"type":"user","cwd":"/a"}` + "\n" + `{"type":"last-prompt","lastPrompt":"secret"}`,
			"projects/p/agent-c.jsonl": `{"type":"user","cwd":"/a","isSidechain":true}`,
			"projects/p/d.jsonl":       "\x00junk",
		},
		"codex": {
			"sessions/2026/01/02/rollout-t-" + id + "1.jsonl": rollout("1", ""),
			"sessions/2026/01/02/rollout-t-" + id + "2.jsonl": rollout("2", ""),
			"sessions/2026/01/02/rollout-t-" + id + "3.jsonl": rollout("3", `,"parent_thread_id":"x"`),
			"session_index.jsonl":                             `{"id":"` + id + `1","thread_name":"Named"}` + "\n" + `{"id":"` + id + `2","thread_name":"secret plan…"}`,
		},
		"copilot": {
			"session-state/a/events.jsonl": "", "session-state/a/workspace.yaml": "id: a\ncwd: /a\nname: Named\nuser_named: true",
			"session-state/b/events.jsonl": "", "session-state/b/workspace.yaml": "id: b\ncwd: /a\nname: secret",
			"session-state/unused/workspace.yaml": "id: unused\ncwd: /a",
		},
	} {
		r := recipeIn(t, name, files)
		past, err := r.History(t.Context(), r.Home(), "", 9)
		var titles []string
		for _, p := range past {
			titles = append(titles, p.Title)
		}
		if slices.Sort(titles); err != nil || !slices.Equal(titles, []string{"", "Named"}) {
			t.Errorf("%s: %+v, %v", name, past, err)
		}
	}
}

func TestEveryProvedCLIHasBothModesAndAnEmptyHomeHasNoHistory(t *testing.T) {
	for _, k := range catalog.Builtin().All() {
		if k.Tested == "" && (k.Launch == nil || k.Launch.Resume == nil || k.Launch.Auto == nil) {
			continue
		}
		name := k.Name
		r := recipeIn(t, name, nil)
		r.Version = r.cli.Tested
		dir := t.TempDir()
		shellOff := []byte(`{"options": {"disabled_tools": ["bash"]}}`) // which Crush needs for SAFE
		if err := os.WriteFile(filepath.Join(dir, "crush.json"), shellOff, 0o600); err != nil {
			t.Fatal(err)
		}
		conversation := ""
		if k.Launch.Resume != nil {
			conversation = "a1"
		}
		safe, safeEnv, err := r.Ready(t.Context(), Opening{Mode: session.Safe, Conversation: conversation, Dir: dir, Files: t.TempDir()})
		auto, autoEnv, autoErr := r.Ready(t.Context(), Opening{Mode: session.Auto, Conversation: conversation, Dir: dir, Files: t.TempDir()})
		if err != nil || autoErr != nil || fmt.Sprint(safe, safeEnv) == fmt.Sprint(auto, autoEnv) {
			t.Errorf("%s: SAFE is %q (%v), and AUTO is %q (%v)", name, safe, err, auto, autoErr)
		}
		if past, err := r.History(t.Context(), r.Home(), "", 9); len(past) > 0 || err != nil {
			t.Errorf("%s: %v, %v", name, past, err)
		}
	}
}

func BenchmarkHistoryOf25000(b *testing.B) {
	files := map[string]string{}
	for i := range 25_000 {
		files[fmt.Sprintf("projects/p%d/%d.jsonl", i%200, i)] = `{"type":"user","cwd":"/a"}`
	}
	r := recipeIn(b, "claude", files)
	for b.Loop() {
		if past, err := r.History(b.Context(), r.Home(), "", 30); len(past) != 30 {
			b.Fatal(len(past), err)
		}
	}
}

func TestAClaudeConversationIsWhereItLastRan(t *testing.T) {
	in := func(dir string) string { return `{"type":"user","cwd":"` + dir + `"}` + "\n" }
	long := strings.Repeat(in("/shop/web"), 30_000)
	image := `{"type":"user","message":"` + strings.Repeat("x", 9<<20) + `","cwd":"/shop"}` + "\n"
	for name, c := range map[string]struct{ transcript, want string }{
		"its shell went into a subfolder": {in("/shop") + in("/shop/web"), "/shop"},
		"it began with images":            {`{"type":"queue-operation","content":"` + strings.Repeat("x", 1<<20) + `"}` + "\n" + image + long, "/shop"},
		"it was moved":                    {in("/shop") + long + `{"type":"relocated","relocatedCwd":"/shop/web"}`, "/shop/web"},
		"it was resumed elsewhere":        {in("/shop") + long + in("/blog") + in("/blog/css"), "/blog"},
		"its shell came back":             {in("/shop") + in("/added") + in("/shop/web"), "/shop"},
	} {
		r := recipeIn(t, "claude", map[string]string{"projects/p/a.jsonl": c.transcript})
		if past, err := r.History(t.Context(), r.Home(), "", 9); len(past) != 1 || past[0].Dir != c.want {
			t.Errorf("%s: got %+v, %v; want %s", name, past, err, c.want)
		}
	}
}
