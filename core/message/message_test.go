package message

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

// overTheWire returns err as a client gets it.
func overTheWire(t *testing.T, err error) Message {
	t.Helper()
	data, failure := json.Marshal(Of(err))
	if failure != nil {
		t.Fatal(failure)
	}
	var received Message
	if failure := json.Unmarshal(data, &received); failure != nil {
		t.Fatal(failure)
	}
	return received
}

func TestArgumentsAreFilledInOnce(t *testing.T) {
	m := both("{second}", New(NoSession, "no session {session:q}; agentdeck status lists them", `a"b`))
	if want := "{second}\n" + `no session "a\"b"; agentdeck status lists them`; m.Error() != want {
		t.Errorf("got %q, want %q", m, want)
	}
}

type silentWrapper struct{ error }

func (w silentWrapper) Unwrap() error { return w.error }

func TestAnErrorKeepsItsWordsAndItsCodeOnTheWire(t *testing.T) {
	offline := New(HostOffline, "{host} is offline", "build")
	for name, test := range map[string]struct {
		err  error
		code Code
	}{
		"itself":             {offline, HostOffline},
		"wrapped silently":   {silentWrapper{offline}, HostOffline},
		"joined with none":   {errors.Join(nil, offline), HostOffline},
		"joined with others": {errors.Join(fs.ErrClosed, offline, fs.ErrExist), Several},
		"wrapped in words":   {fmt.Errorf("one: %w", fmt.Errorf("two: %w", offline)), Unexpected},
	} {
		t.Run(name, func(t *testing.T) {
			got := overTheWire(t, test.err)
			if got.Code != test.code || got.Text != test.err.Error() {
				t.Errorf("got %s %q, want %s %q", string(got.Code), got, string(test.code), test.err)
			}
			if !errors.Is(got, HostOffline) || errors.Is(got, NoSession) {
				t.Errorf("errors.Is does not tell the codes in %#v apart", got)
			}
			if !got.Equal(Of(test.err)) {
				t.Errorf("got %#v, want %#v", got, Of(test.err))
			}
		})
	}
}

func TestACauseIsStillFoundInItsOwnProcess(t *testing.T) {
	cause := &fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist}
	err := both("a", cause)
	found, ok := errors.AsType[*fs.PathError](err)
	if !ok || found != cause || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the cause of %#v is lost", err)
	}
}

func TestTranslateFallsBackToEnglish(t *testing.T) {
	chinese := map[Code]string{Several: "{second}；{first}", HostOffline: "{host} 已离线"}
	newer := Message{Code: "from_a_newer_version", Text: "something new"}
	m := overTheWire(t, both(newer, New(HostOffline, "{host} is offline", "build")))
	got := m.Translate(func(m Message) string { return chinese[m.Code] })
	if want := "build 已离线；something new"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReceivedTakesEnglishAlone(t *testing.T) {
	if got := Received("refused", Message{}); got.Code != Unexpected || got.Text != "refused" {
		t.Errorf("got %#v", got)
	}
	if got := Received("", Message{}); !got.IsZero() {
		t.Errorf("got %#v from nothing", got)
	}
}

func TestCleanReachesEveryText(t *testing.T) {
	m := Message{Code: "\x1b", Text: "\x1b", Args: map[string]string{"\x1b": "\x1b"}}
	for range 100 {
		m = both("\x1b", m)
	}
	cleaned := m.Clean(func(text string) string { return strings.ReplaceAll(text, "\x1b", "?") })
	data, err := json.Marshal(cleaned)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(data), `\u001b`) {
		t.Errorf("an escape is left in %s", data)
	}
	if depth := strings.Count(string(data), `"causes"`); depth != maxDepth {
		t.Errorf("kept %d levels of causes, want %d", depth, maxDepth)
	}
}

func both(first, second any) Message { return New(Several, "{first}\n{second}", first, second) }

func TestValuesFillTheirPlaceholdersInOrder(t *testing.T) {
	m := New("test", "{b} and {a:q}, then {b} and {c}", 1, []byte("two"), 3)
	if want := `1 and "two", then 1 and 3`; m.Text != want || m.Args["a"] != "two" {
		t.Errorf("got %#v, want %q", m, want)
	}
}

func TestAMessageServesAsASentinel(t *testing.T) {
	sentinel := New("test", "it failed")
	if !errors.Is(overTheWire(t, fmt.Errorf("one: %w", sentinel)), sentinel) {
		t.Error("the sentinel is lost on the wire")
	}
	if errors.Is(Plain("one"), Plain("two")) {
		t.Error("two failures without a code count as the same")
	}
}
