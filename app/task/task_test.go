package task

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"agentdeck/app/config"
	"agentdeck/core/coordinator"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/headless"
)

func TestPlainKeepsTheTextAndDropsWhatATerminalObeys(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\r\n中文\rc":                          "a\tb\n中文\nc",
		"\x1b[1;31mred\x1b[0m":                   "red",
		"\x1b]52;c;AAAA\acopy\x1b]8;;x\x1b\\":    "copy",
		"\x1bPq#0\x1b\\\x1b(0\x1bc\u009b2Jclear": "clear",
		"\x1b\x1b[m[2J":                          "[2J",
		"\x1b]0;never closed\nkept":              "\nkept",
		"\u202eevil\b\x00\x7f":                   "\ufffdevil\ufffd\ufffd\ufffd",
		strings.Repeat("长", 20):                  strings.Repeat("长", 13) + cutMark,
	} {
		if got := plain(text, 40); got != want {
			t.Errorf("plain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPlainLetsNoControlThrough(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\x1b", "[", "]", "\a", "\\", "\xc2", "\x9b", "\x9d", "m", "0", "\r", "\x00", "长"})
	rapid.Check(t, func(t *rapid.T) {
		got := plain(strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.IntRange(0, 30).Draw(t, "limit"))
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestReadLinesCutsALongLineAndGoesOn(t *testing.T) {
	var got []string
	readLines(strings.NewReader("one\r\n\n"+strings.Repeat("x", 10_000)+"\nlast"), 5, func(line []byte) { got = append(got, string(line)) })
	if want := []string{"one", "xxxxx", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheLogIsCappedAndAFollowerMissesNothing(t *testing.T) {
	const events = 100
	folder := t.TempDir()
	read := func(from, end int64) (tools []string, dropped bool) {
		for from < end {
			l, err := readLog(folder, from, end)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range l.Events {
				tools = append(tools, e.Tool)
			}
			from, dropped = l.Next, dropped || l.Dropped
		}
		return tools, dropped
	}
	var end int64
	var all []string
	for i := range events {
		all = append(all, strconv.Itoa(i))
		next, err := appendLog(folder, end, protocol.TaskEvent{Tool: all[i], Text: strings.Repeat("x", maxEvent)})
		if got, dropped := read(end, next); err != nil || dropped || !slices.Equal(got, all[i:]) {
			t.Fatalf("after event %d, a follower got %v, dropped %t: %v", i, got, dropped, err)
		}
		end = next
	}
	kept, dropped := read(0, end)
	if parts, _ := os.ReadDir(folder); len(parts) != 2 || !dropped || len(kept) < partSize/maxEvent || !slices.Equal(kept, all[events-len(kept):]) {
		t.Errorf("%d parts hold %v, dropped %t", len(parts), kept, dropped)
	}
}

func TestANameIsFitForAFolderAndACommandLine(t *testing.T) {
	for _, name := range []string{"a", "fix-tests_2.1", "审查", "cafe\u0301", strings.Repeat("长", 40)} {
		if !validName(name) {
			t.Errorf("%q is refused", name)
		}
	}
	for _, name := range []string{"", "..", "-f", "a/b", `a\b`, "a b", "a;b", "$a", "a\n", "a\x1b", "a\xff", strings.Repeat("a", 41)} {
		if validName(name) {
			t.Errorf("%q is taken", name)
		}
	}
}

func TestAHeartbeatHidesNoHungTool(t *testing.T) {
	j := &journal{folder: t.TempDir(), stream: headless.NewStream(catalog.Builtin(), "claude", "/")}
	for _, step := range []struct {
		line string
		news bool
	}{
		{`{"type":"stream_event"}`, true},
		{`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash"}]}}`, true},
		{`{"type":"tool_progress"}`, false},
		{`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}`, true},
	} {
		j.record.Heard = time.Time{}
		if j.stdout([]byte(step.line)); j.record.Heard.IsZero() == step.news {
			t.Errorf("%s: news should be %t", step.line, step.news)
		}
	}
}

// A CLI that fails at once may end before its files have been read.
func TestAFailureHasTheReasonThatWasWrittenLast(t *testing.T) {
	const thread = "019b0000-0000-7000-8000-000000000000"
	home := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	j := &journal{folder: t.TempDir(), stream: headless.NewStream(catalog.Builtin(), "codex", "/")}
	j.stdout([]byte(`{"type":"thread.started","thread_id":"` + thread + `"}`))
	if err := j.save(); err != nil {
		t.Fatal(err)
	}
	const rollout = `{"timestamp":"2027-01-03T02:00:00Z","type":"event_msg","payload":{"type":"task_started"}}
{"timestamp":"2027-01-03T02:00:01Z","type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":"context_window_exceeded"}}}
`
	files := fstest.MapFS{"sessions/2027/01/03/rollout-x-" + thread + ".jsonl": {Data: []byte(rollout)}}
	if err := os.CopyFS(home, files); err != nil {
		t.Fatal(err)
	}
	j.stdout([]byte(`{"type":"turn.failed","error":{"message":"too long"}}`))
	j.close(ending{exit: 1})
	if j.record.Reason != session.ReasonContext {
		t.Errorf("its reason is %q", j.record.Reason)
	}
}

func TestAnIDNamesOnlyATaskOfThisMachine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours := &task{record: record{TaskInfo: protocol.TaskInfo{Name: "review", Provider: "a"}, Guard: process{PID: 1}}}
		r := &Runner{options: Options{Deck: coordinator.New(coordinator.Memory{}, nil)}, tasks: []*task{ours}}
		go r.options.Deck.Run(t.Context())
		r.publish(ours)
		r.options.Deck.Flush()
		r.options.Deck.AddHost("build")
		if err := r.options.Deck.Merge("build", &session.Snapshot{Sessions: r.options.Deck.Status().Sessions}, 0); err != nil {
			t.Fatal(err)
		}
		if s, err := r.options.Deck.Session("a-1@build"); err != nil || s.Task != "review" {
			t.Fatalf("the host's task is %+v: %v", s, err)
		}
		for id, want := range map[string]*task{"review": ours, "a-1": ours, "a-1@build": nil} {
			if got, _ := r.find(id); got != want {
				t.Errorf("%s names %+v", id, got)
			}
		}
	})
}

func TestNoUnreadResultIsPruned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		settings := &config.Settings{Config: config.Default()}
		r := NewRunner(Options{Deck: coordinator.New(coordinator.Memory{}, nil), Settings: func() *config.Settings { return settings }})
		go r.options.Deck.Run(t.Context())
		now := time.Now()
		for i := range 3 * maxKept {
			info := protocol.TaskInfo{Name: strconv.Itoa(i), State: protocol.TaskDone, Ended: now.Add(-time.Duration(i) * time.Minute)}
			r.tasks = append(r.tasks, &task{folder: t.TempDir(), over: true, record: record{TaskInfo: info, Read: i%2 == 0}})
		}
		const unread = 3 * maxKept / 2
		r.prune(now)
		if len(r.tasks) != unread+maxKept {
			t.Errorf("%d are left", len(r.tasks))
		}
		r.prune(now.AddDate(1, 0, 0))
		if len(r.tasks) != unread || slices.ContainsFunc(r.tasks, func(t *task) bool { return t.Read }) {
			t.Errorf("a year later, %d are left", len(r.tasks))
		}
	})
}

func TestEventsWaitForRoomInTheLog(t *testing.T) {
	j := &journal{folder: filepath.Join(t.TempDir(), "missing"), stream: headless.NewStream(catalog.Builtin(), "claude", "/")}
	j.stderr([]byte("meanwhile"))
	j.close(ending{})
	if err := j.saveEnd(); err != nil {
		t.Fatal(err)
	}
	if l, err := readLog(j.folder, 0, j.record.Logged); err != nil || len(l.Events) != 1 {
		t.Errorf("the log has %+v, %v", l, err)
	}
}
