package qwen

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules/rulestest"
)

func TestScreens(t *testing.T) {
	const rest = "idle|done|error"
	rulestest.Screens(t, New().Rules(), "────────\n> %s\n────────\n  ➜ shop · mock-model\n", map[string]string{
		"approval": "needs_approval", "edit": "needs_approval", "question": "needs_input",
		"working": "running", "tool": "running", "done": rest, "failed": rest, "draft": rest, "model": "",
	})
}

func TestDialogs(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"edit":     ">Yes, allow once | Yes, allow always | No, suggest changes (esc)",
		"question": ">Red | Blue | ~Type something...",
		"done":     "",
	})
}

var began = time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)

// read folds records, each a second after the last.
func read(records ...string) *watcher {
	w := &watcher{opened: began, title: provider.TitleStatus{Rules: New().Rules(), Lag: writeLag}}
	for i, fields := range records {
		w.log.Record(fmt.Appendf(nil, `{"timestamp":%q,%s}`, began.Add(time.Duration(i+1)*time.Second).Format(time.RFC3339), fields))
	}
	return w
}

const prompt = `"type":"user","message":{"parts":[{"text":"Mend the\nlogin page"}]}`

func named(name, source string) string {
	return fmt.Sprintf(`"type":"system","subtype":"custom_title","systemPayload":{"customTitle":%q,"titleSource":%q}`, name, source)
}

func TestANameThatMayBeAPromptIsNotShown(t *testing.T) {
	const copied = prompt + `,"forkedFrom":{}`
	for _, c := range []struct{ first, name, source, want string }{
		{prompt, "Sign-in work", "auto", "Sign-in work"},
		{copied, "mine(1)", "manual", "mine(1)"},
		{copied, "A later prompt(1)", "auto", ""},
		{copied, "Mend the login page(2)", "manual", ""},
	} {
		if got := read(c.first, named(c.name, c.source)).log.title(); got != c.want {
			t.Errorf("%s name %q shows as %q, want %q", c.source, c.name, got, c.want)
		}
	}
}

func TestATurnWithNoClosingRecordEndsOnlyOnceTheRecordsHaveHadTheirTime(t *testing.T) {
	const overloaded = `"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":
		{"event.name":"qwen-code.api_error","prompt_id":"a########0","status_code":503}}`
	rested := began.Add(time.Minute)
	for want, records := range map[session.State][]string{session.Idle: {prompt}, session.Error: {prompt, overloaded}} {
		w := read(records...)
		w.title.Note("◐︎ Qwen - shop", began)
		w.title.Note("Qwen - shop", rested)
		early, _ := w.verdict(rested.Add(writeLag - time.Second)).Rank()
		late, _ := w.verdict(rested.Add(writeLag)).Rank()
		if early != session.Running || late != want {
			t.Errorf("it is %s and then %s, want running and then %s", early, late, want)
		}
	}
}

func TestAnInterruptBeforeTheFirstWordShowsOnceThePromptIsStruckFromTheList(t *testing.T) {
	listed := func(id string, second int) string {
		return fmt.Sprintf(`{"sessionId":%q,"timestamp":"2026-01-02T15:00:%02d.9Z"}`, id, second)
	}
	first, latest, others := listed("own", 0), listed("own", 2), listed("other", 5)
	for _, c := range []struct {
		list    string
		written time.Duration
		want    session.State
	}{
		{list: first + "," + others, written: time.Minute, want: session.Idle},
		{list: first + "," + latest + "," + others, written: time.Minute, want: session.Running},
		{list: first, written: time.Second, want: session.Running}, // the latest was never listed
	} {
		w := read(prompt, `"type":"assistant","usageMetadata":{}`, prompt)
		w.id = "own"
		w.prompts.Path = filepath.Join(t.TempDir(), "logs.json")
		if err := os.WriteFile(w.prompts.Path, []byte("["+c.list+"]"), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(w.prompts.Path, began, began.Add(c.written)); err != nil {
			t.Fatal(err)
		}
		w.title.Note("◐︎ Qwen - shop", began)
		w.title.Note("Qwen - shop", began.Add(time.Minute))
		if got, _ := w.verdict(began.Add(time.Minute + time.Second)).Rank(); got != c.want {
			t.Errorf("with %s it is %s, want %s", c.list, got, c.want)
		}
	}
}

func TestAnOldDoneDoesNotShowBetweenClearAndTheNewConversation(t *testing.T) {
	w := read(prompt, `"type":"assistant","usageMetadata":{}`)
	cleared := began.Add(time.Minute)
	w.title.Note("◐︎ Qwen - shop", cleared)
	w.title.Note("Qwen - shop", cleared.Add(time.Second))
	early, _ := w.verdict(cleared.Add(2 * time.Second)).Rank()
	late, _ := w.verdict(cleared.Add(writeLag)).Rank()
	if early != session.Running || late != session.Done {
		t.Errorf("it is %s and then %s, want running and then done", early, late)
	}
}

func TestAQuestionInTheTranscriptWaitsForTheScreenToShowIt(t *testing.T) {
	w := read(prompt, `"type":"assistant","usageMetadata":{},"message":{"parts":[{"functionCall":{"name":"ask_user_question"}}]}`)
	for hasScreen, want := range map[bool]session.State{true: session.Running, false: session.NeedsInput} {
		w.agent.Active = func() (time.Time, bool) { return began, hasScreen }
		if state, _ := w.verdict(began.Add(time.Minute)).Rank(); state != want {
			t.Errorf("with a screen: %t; it is %s, want %s", hasScreen, state, want)
		}
	}
}

func TestAMarkThatIsReadAfterTheTurnsEndRevivesNoDialog(t *testing.T) {
	w := read(prompt, `"type":"assistant","usageMetadata":{}`)
	late := began.Add(time.Minute)
	w.title.Note("✳ Qwen - shop", late)
	if got := w.verdict(late).Transcript.States; got != session.SetOf(session.Running) {
		t.Errorf("it may be %s", got)
	}
}

func TestATitleThatNeverHadAMarkEndsNoTurn(t *testing.T) {
	w := read(prompt)
	w.title.Note("Qwen - shop", began.Add(time.Minute))
	if state, _ := w.verdict(began.Add(time.Hour)).Rank(); state != session.Running {
		t.Errorf("it is %s", state)
	}
}

func TestAProjectsFolderIsSpelledAsQwenCodeDoes(t *testing.T) {
	got := filepath.ToSlash(transcriptPath(provider.Agent{}, "/a b/店😀", "../id"))
	if !strings.HasSuffix(got, "projects/-a-b----/chats/id.jsonl") {
		t.Errorf("got %s", got)
	}
}
