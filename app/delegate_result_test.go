//go:build unix

package app

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentdeck/core/deck"
	"agentdeck/providers/proc"
)

func TestAResultThatCouldNotBePrintedStaysUnread(t *testing.T) {
	u := newDelegator(t, "")
	u.delegate("a", "say the answer")
	u.ended("a")
	unwritable, err := os.Open(os.DevNull)
	u.Must(err)
	defer unwritable.Close()
	for _, format := range []string{"--json=false", "--json"} {
		cmd := u.Command(u.Program, "delegate", "result", "a", format)
		cmd.Stdout = unwritable
		if cmd.Run() == nil {
			t.Errorf("with %s, it did not fail", format)
		}
		u.refusesTask("result is unread", "a", "hang")
	}
	u.prints(u.Run("delegate", "result", "a"), "the answer")
	u.Sees("")
}

func TestALongResultIsReadOnceEveryPartHasArrived(t *testing.T) {
	const clientLimit = 10_000
	u := newDelegator(t, mayDelegate)
	m := u.tools(&mcp.CommandTransport{Command: u.Command(u.Program, "mcp")})
	answer := strings.Repeat("长x", 4000)
	m.says("delegate_start", `{"provider":"claude","name":"long","task":"say `+answer+`"}`, "has started")
	u.ended("long")
	read := func(part int) string {
		text := m.call(t.Context(), "delegate_status", fmt.Sprintf(`{"name":"long","part":%d}`, part))
		if len(text) > clientLimit {
			t.Errorf("part %d has %d bytes", part, len(text))
		}
		return regexp.MustCompile(`(?m)^[长x]+$`).FindString(text)
	}
	first, last := read(1), read(3)
	m.says("delegate_status", `{"name":"long"}`, "again with part 2")
	m.says("delegate_status", `{"name":"long","part":4}`, "its last is 3")
	u.refusesTask("result is unread", "long", "hang")
	if whole := first + read(2) + read(3); whole != answer || last == "" {
		t.Errorf("the parts have %d bytes of %d", len(whole), len(answer))
	}
	u.Sees("")
}

func TestAnAnswerWaitsUntilItCanBeWritten(t *testing.T) {
	u := newDelegator(t, "")
	u.delegate("a", "wait go\nsay the answer")
	folders, _ := filepath.Glob(u.StatePath("tasks/*"))
	obstacle := filepath.Join(folders[0], "result") // a write fails on a folder as it does on a full disk, even for root
	u.Must(os.Mkdir(obstacle, 0o700))
	processes := u.processes()["a"]
	u.release("go")
	u.Wait("the CLI to end", func() bool { return len(proc.Trees(processes...)) <= 2 })
	u.Refused("still running", "delegate", "wait", "a", "--timeout", "2s")
	u.Must(os.Remove(obstacle))
	u.Await("the task to be done", func(s deck.Status) bool { return len(s.Alerts) == 1 })
	u.prints(u.Run("delegate", "result", "a"), "the answer")
}
