package headless

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/builtin"
	"agentdeck/providers/catalog"
	"agentdeck/providers/launch"
	"agentdeck/providers/provider"
)

const mockAnswer = "Mock reply zebrafish."

// builtinOnce saves parsing all the rules for each case.
var builtinOnce = sync.OnceValue(catalog.Builtin)

// recording returns the lines that a real CLI printed against the mock model.
func recording(t *testing.T, name string) [][]byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(bytes.Lines(data))
}

func replay(name string, lines ...[]byte) (s *Stream, steps string) {
	cli, _, _ := strings.Cut(name, "-")
	s = NewStream(builtinOnce(), cli, "/home/shop")
	for _, line := range lines {
		for _, e := range s.Read(line) {
			steps += " " + strings.TrimSuffix(string(e.Kind)+":"+e.Tool, ":")
		}
	}
	return s, strings.TrimSpace(steps)
}

// figures has the tokens in, cached and out, the cost in millionths, and the changes.
func figures(f session.Facts) string {
	var parts []string
	if f.Tokens != nil {
		parts = append(parts, fmt.Sprint(*f.Tokens))
	}
	if f.CostUSD != nil {
		parts = append(parts, fmt.Sprint("$", math.Round(*f.CostUSD*1e6)))
	}
	if c := f.Changes; c != nil {
		parts = append(parts, fmt.Sprint("F", c.Files))
		if c.Added != nil {
			parts = append(parts, fmt.Sprint("+", *c.Added))
		}
		if c.Removed != nil {
			parts = append(parts, fmt.Sprint("-", *c.Removed))
		}
	}
	return strings.Join(parts, " ")
}

// The tokens are those in the mock's ledger for each run.
func TestRecordedStreamsGiveTheirStepsNumbersAndAnswer(t *testing.T) {
	for _, c := range []struct {
		name, steps, figures string
		turns                int
	}{
		{"claude-edit", "tool:Write tool:Edit tool:Write text", "{4126 854 218} $17699 F2 +9 -1", 4},
		{"claude-refused", "tool:Bash refused:Bash text", "{2021 409 103} $8630", 2},
		{"claude-sub", "tool:Agent text text", "{4630 1070 290} $20334", 3},
		{"codex-edit", "tool:apply_patch tool:apply_patch tool:apply_patch text", "{4238 902 234} F2", 0},
		{"codex-refused", "tool:exec_command refused:exec_command text", "{2021 409 103}", 0},
		{"copilot-edit", "tool:create tool:edit tool:create text", "F2 +9 -1", 4},
		{"copilot-refused", "tool:bash refused:bash text", "", 2},
		{"copilot-sub", "tool:task text tool:read_agent text", "", 3},
		{"gemini-edit", "tool:write_file tool:replace tool:write_file text", "{4238 902 234} F2", 0},
		{"gemini-refused", "tool:run_shell_command refused:run_shell_command text", "{2021 409 103}", 0},
		{"opencode-edit", "tool:write tool:edit tool:write text", "{4126 854 218} $5495", 4},
		{"opencode-refused", "tool:bash refused:bash text", "{2021 409 103} $2662", 2},
		{"pi-edit", "tool:write tool:edit tool:write text", "{4238 902 234} $5766 F2 +9", 4},
		{"pi-refused", "tool:bash refused:bash text", "{2021 409 103} $2683", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			lines := recording(t, c.name)
			s, steps := replay(c.name, lines...)
			if got := figures(s.Facts()); steps != c.steps || got != c.figures || s.Tool() != "" {
				t.Errorf("got %q, %q and the tool %q; want %q and %q", steps, got, s.Tool(), c.steps, c.figures)
			}
			if want := strings.Count(c.steps, "refused"); *s.Refusals() != want {
				t.Errorf("got %d refusals, want %d", *s.Refusals(), want)
			}
			if want := (Outcome{Answer: mockAnswer, Turns: c.turns}); s.Outcome(0) != want {
				t.Errorf("got %+v, want %+v", s.Outcome(0), want)
			}
			if o := s.Outcome(3); !strings.Contains(o.Why, "status 3") {
				t.Errorf("with a bad exit, got %+v", o)
			}
			if cut, _ := replay(c.name, lines[:len(lines)/2]...); cut.Outcome(0).Why == "" {
				t.Error("half of it passed for a success")
			}
		})
	}
}

func TestAFailureInTheStreamIsOneWhateverTheExit(t *testing.T) {
	for name, why := range map[string]string{
		"claude-fail": "mock failure", "codex-fail": "mock failure", "copilot-fail": "mock failure",
		"gemini-fail": "mock failure", "opencode-fail": "mock failure", "pi-fail": "mock failure",
		"claude-limit": "maximum number of turns", "pi-limit": "maximum number of turns",
	} {
		s, steps := replay(name, recording(t, name)...)
		if o := s.Outcome(0); !strings.Contains(o.Why, why) || o.Answer != "" || strings.Count(steps, "error") != 1 {
			t.Errorf("%s: got %+v after %q", name, o, steps)
		}
		if got := figures(s.Facts()); strings.HasSuffix(name, "-fail") && got != "" {
			t.Errorf("%s: nothing was served, but it counts %s", name, got)
		}
	}
}

func TestARetryThatSucceedsIsASuccess(t *testing.T) {
	for _, cli := range []string{"claude", "codex", "copilot", "gemini", "opencode", "pi"} {
		if s, _ := replay(cli, slices.Concat(recording(t, cli+"-fail"), recording(t, cli+"-edit"))...); s.Outcome(0).Why != "" {
			t.Errorf("%s: got %+v", cli, s.Outcome(0))
		}
	}
}

func TestARunningTaskShowsItsToolAndTheTokensSoFar(t *testing.T) {
	lines := recording(t, "claude-edit")
	s, _ := replay("claude", lines[:slices.IndexFunc(lines, func(line []byte) bool { return bytes.Contains(line, []byte("tool_result")) })]...)
	if got := figures(s.Facts()); s.Tool() != "Write" || got != "{1021 209 53}" || s.Facts().Model != "claude-opus-5-6" {
		t.Errorf("got the tool %q, %s and the model %q", s.Tool(), got, s.Facts().Model)
	}
}

func TestLinesThatCannotBeReadChangeNothing(t *testing.T) {
	huge := append(bytes.Repeat([]byte(" "), MaxRecord), "{}"...)
	for _, cli := range []string{"claude", "codex", "copilot", "gemini", "opencode", "pi"} {
		lines := recording(t, cli+"-edit")
		var noisy [][]byte
		for _, line := range lines {
			noisy = append(noisy, line[:len(line)/2], line, nil, []byte("\x1b[1mWarning\xff"), []byte(`[1]`), []byte(`{"type":"news","message":7}`))
		}
		noisy = append(noisy, huge)
		want, wantSteps := replay(cli, lines...)
		got, steps := replay(cli, noisy...)
		if steps != wantSteps || got.Outcome(0) != want.Outcome(0) || *got.Refusals() != *want.Refusals() ||
			figures(got.Facts()) != figures(want.Facts()) || got.Facts().Skipped != 3*len(lines)+1 {
			t.Errorf("%s: got %q, %+v and %+v", cli, steps, got.Outcome(0), got.Facts())
		}
	}
}

// These lines are made up, since the real program has never been run.
func TestCodeBuddyGivesItsAnswerAndNoNumbers(t *testing.T) {
	s, steps := replay("codebuddy",
		[]byte(`{"type":"assistant","message":{"model":"m","usage":{"input_tokens":9},"content":[{"type":"tool_use","id":"1","name":"Bash"}]}}`),
		[]byte(`{"type":"result","subtype":"success","result":"Done.","num_turns":2,"total_cost_usd":3,"permission_denials":[{}]}`))
	if want := (Outcome{Answer: "Done.", Turns: 2}); s.Outcome(0) != want || *s.Refusals() != 1 || steps != "tool:Bash" || figures(s.Facts()) != "" {
		t.Errorf("got %q, %+v and %+v", steps, s.Outcome(0), s.Facts())
	}
	if s.Read([]byte(`{"type":"result","subtype":"error_max_turns"}`)); s.Outcome(0).Why == "" {
		t.Error("a failed result passed for a success")
	}
}

func TestNumbersThatTheStreamLacksComeFromTheFiles(t *testing.T) {
	recipe, err := launch.NewRecipe(builtinOnce(), "copilot", nil)
	if err != nil {
		t.Fatal(err)
	}
	recipe.Version = builtinOnce().Named("copilot").Tested
	run, err := recipe.Headless(t.Context(), provider.Job{Prompt: "Hello."})
	if err != nil {
		t.Fatal(err)
	}
	s := NewStream(builtinOnce(), "copilot", "")
	name, id, _ := strings.Cut(run.Env[0], "=")
	env := map[string]string{"COPILOT_HOME": t.TempDir(), name: id}
	s.Recount(t.Context(), func(name string) string { return env[name] })
	if got := figures(s.Facts()); got != "" || !provider.IsTaskID(id) || !slices.Contains(run.Args, "--session-id="+id) {
		t.Fatalf("with no file, got %q from %q", got, run.Args)
	}
	dir := filepath.Join(env["COPILOT_HOME"], "session-state", id)
	const usage = `{"type":"session.usage_record","timestamp":"2026-01-02T15:04:05Z","data":{"usage":{"inputTokens":1000,"cacheReadTokens":200,"outputTokens":50}}}` + "\n"
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "events.jsonl"), []byte(usage+usage), 0o600)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if s.Recount(t.Context(), func(name string) string { return env[name] }); figures(s.Facts()) != "{2000 400 100}" {
			t.Errorf("got %q", figures(s.Facts()))
		}
	}
}

// faultyParser panics on all that it reads, but a task's answer.
type faultyParser struct{ provider.Provider }

func (faultyParser) Decode(record gjson.Result, w *provider.Work) {
	if !record.Get("answer").Exists() {
		panic("a record")
	}
	w.Answer, w.Ended = record.Get("answer").Str, true
}

func (faultyParser) Account(context.Context, provider.Site, string) session.Facts { panic("its files") }

func TestAPanicInATasksParserCostsOnlyThatRecord(t *testing.T) {
	s := &Stream{decoder: faultyParser{}}
	s.Read([]byte(`{}`))
	s.Recount(t.Context(), func(string) string { return "" })
	s.Read([]byte(`{"answer": "yes"}`))
	if o := s.Outcome(0); o.Answer != "yes" || o.Why != "" || s.Facts().Skipped != 1 {
		t.Errorf("the outcome is %+v, and the facts %+v", o, s.Facts())
	}
}

func FuzzHeadlessStreams(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"b","input":{"command":"c"}}]}}
		{"type":"item.started","item":{"type":"command_execution","id":"a"}}
		{"type":"result","subtype":"success","total_cost_usd":1.5,"usage":{"input_tokens":1}}`)
	clis := builtin.All()
	f.Fuzz(func(t *testing.T, records string) {
		for _, cli := range clis {
			headless, ok := cli.(provider.Headless)
			if !ok {
				continue
			}
			read := func() (w provider.Work) {
				decoder := headless.Decoder()
				for record := range strings.Lines(records) {
					if gjson.Valid(record) {
						decoder.Decode(gjson.Parse(record), &w)
					}
				}
				return w
			}
			if first, second := read(), read(); !reflect.DeepEqual(first, second) {
				t.Errorf("one run of %s read %+v, and the next %+v", cli.Rules().Name, first, second)
			}
		}
	})
}

func TestAnOlderCodexsRefusalsAreUnknown(t *testing.T) {
	const thread = "019b7e00-0000-7000-8000-000000000000"
	for prompt, known := range map[string]bool{`"user_message"`: false, `"item_completed","item":{"type":"UserMessage"}`: true} {
		home := t.TempDir()
		day := filepath.Join(home, ".codex", "sessions", time.UnixMilli(0x019b7e000000).Format("2006/01/02"))
		record := `{"timestamp":"2026-01-02T09:00:00Z","type":"event_msg","payload":{"type":` + prompt + "}}\n"
		if err := errors.Join(os.MkdirAll(day, 0o700), os.WriteFile(filepath.Join(day, "rollout-2026-01-02T09-00-00-"+thread+".jsonl"), []byte(record), 0o600)); err != nil {
			t.Fatal(err)
		}
		s, _ := replay("codex", []byte(`{"type":"thread.started","thread_id":"`+thread+`"}`))
		s.Recount(t.Context(), func(name string) string { return map[string]string{"HOME": home}[name] })
		if got := s.Refusals(); (got != nil) != known {
			t.Errorf("after %s, the refusals are %v", prompt, got)
		}
	}
}

// The recordings have no ids.
func TestATaskNamesItsConversation(t *testing.T) {
	s, _ := replay("claude", []byte(`{"type":"system","subtype":"init","session_id":"abc"}`))
	if got := s.Facts().Conversation; got != "abc" {
		t.Errorf("got %q", got)
	}
}
