package mockmodel

import (
	"context"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// formats gives, for each API, an agent's request, a side request, and where the stream reports all output tokens.
var formats = []struct{ name, path, body, sidePath, sideBody, output string }{
	{
		"anthropic", "/v1/messages", `{"stream":true,"tools":[{}],"messages":[{"role":"user","content":[{"type":"text","text":%s}]}]}`,
		"/v1/messages", `{"messages":[{"role":"user","content":%s}]}`, "[usage.output_tokens]",
	},
	{
		"responses", "/v1/responses", `{"input":[{"role":"user","content":[{"text":%s}]}]}`,
		"/v1/responses", `{"text":{"format":{}},"input":[{"role":"user","content":%s}]}`, "[response.usage.output_tokens]",
	},
	{
		"chat", "/v1/chat/completions", `{"stream":true,"tools":[{}],"messages":[{"role":"user","content":%s}]}`,
		"/v1/chat/completions", `{"messages":[{"role":"user","content":%s}]}`, "[usage.completion_tokens]",
	},
	{
		"gemini", "/v1beta/models/m:streamGenerateContent", `{"contents":[{"role":"user","parts":[{"text":%s}]}]}`,
		"/v1beta/models/m:generateContent", `{"contents":[{"role":"user","parts":[{"text":%s}]}]}`,
		"[usageMetadata.candidatesTokenCount,usageMetadata.thoughtsTokenCount]",
	},
}

var tools = Tools{
	Run:     func(command string) Call { return Call{Name: "run", Args: JSON(`{"command":%s}`, command)} },
	Create:  func(path, _ string) Call { return Call{Name: "create", Args: JSON(`{"path":%s}`, path)} },
	Replace: func(path, _, _ string) Call { return Call{Name: "replace", Args: JSON(`{"path":%s}`, path)} },
}

func open(ctx context.Context, t *testing.T, url, body, prompt string) *http.Response {
	t.Helper()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(string(JSON(body, prompt))))
	if err != nil {
		t.Fatal(err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { resp.Body.Close() })
	return resp
}

func text(t *testing.T, resp *http.Response) string {
	t.Helper()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func waitUntilHeld(t *testing.T, turn *Turn) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !turn.Held(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the turn never reached its gate")
		}
	}
}

func TestLedgerEqualsWhatAgentRepliesSay(t *testing.T) {
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) {
			s := Start(t)
			earlier, turn := s.Turn(Fail, tools, t.TempDir()), s.Turn(Edit, tools, t.TempDir())
			if got := text(t, open(t.Context(), t, s.URL+f.sidePath, f.sideBody, turn.Prompt)); !strings.Contains(got, Title) {
				t.Errorf("a side request got %s", got)
			}
			var output int64
			for _, want := range []string{`"create"`, `"replace"`, `"create"`, "Mock reply"} {
				stream := text(t, open(t.Context(), t, s.URL+f.path, f.body, earlier.Prompt+" "+turn.Prompt))
				if !strings.Contains(stream, want) {
					t.Errorf("want %s in %s", want, stream)
				}
				for line := range strings.Lines(stream) {
					for _, n := range gjson.Get(strings.TrimPrefix(line, "data: "), f.output).Array() {
						output += n.Int()
					}
				}
			}
			if got := turn.Served(); got.Replies != 4 || got.Output != output || got.Files != 2 || got.Added != 9 || got.Removed != 1 {
				t.Errorf("ledger %+v, want 4 replies, %d output tokens and F2 +9 -1", got, output)
			}
			if got := open(t.Context(), t, s.URL+f.path, f.body, earlier.Prompt).StatusCode; got != 400 || earlier.Served() != (Ledger{}) {
				t.Errorf("a failing turn got status %d and ledger %+v", got, earlier.Served())
			}
		})
	}
}

func TestHeldStreamCountsOnlyOnceReleased(t *testing.T) {
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) {
			s := Start(t)
			turn := s.Turn(Slow, tools, t.TempDir())
			resp := open(t.Context(), t, s.URL+f.path, f.body, turn.Prompt)
			waitUntilHeld(t, turn)
			if got := turn.Served(); got != (Ledger{}) {
				t.Errorf("a held stream counted: %+v", got)
			}
			turn.Release()
			text(t, resp)
			if got := turn.Served().Replies; got != 1 {
				t.Errorf("%d replies, want 1", got)
			}
		})
	}
}

func TestHeldCommandEndsOnceReleased(t *testing.T) {
	s, dir := Start(t), t.TempDir()
	turn := s.Turn(Tool, tools, dir)
	s.Turn(Tool, tools, dir) // one that never runs must not block the clean-up
	cmd := exec.CommandContext(t.Context(), "sh", "-c", gjson.GetBytes(turn.script[0].call.Args, "command").Str)
	cmd.Dir = dir
	if turn.Held() {
		t.Fatal("held before the command ran")
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	waitUntilHeld(t, turn)
	turn.Release()
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestATitleCountsOnlyForACLIThatCountsIt(t *testing.T) {
	f, s := formats[0], Start(t)
	turn := s.Turn(Say, tools, t.TempDir())
	text(t, open(t.Context(), t, s.URL+f.sidePath, f.sideBody, turn.Prompt))
	s.CountTitles(true)
	text(t, open(t.Context(), t, s.URL+f.sidePath, f.sideBody, turn.Prompt))
	if got := turn.Served(); got.Replies != 0 || got.Input != usageOf(2).input {
		t.Errorf("ledger %+v, want the second request's tokens and no reply", got)
	}
}
