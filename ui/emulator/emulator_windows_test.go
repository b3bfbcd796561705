package emulator

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/term"

	"agentdeck/core/testwait"
)

// answerVariable has the test binary say what it was started with, in the file that it names.
const answerVariable = "AGENTDECK_TEST_ANSWER"

func TestMain(m *testing.M) {
	if file := os.Getenv(answerVariable); file != "" {
		onConsole := term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
		_ = os.WriteFile(file, fmt.Appendf(nil, "%v %q %q", onConsole, os.Args[1:], os.Getenv("TMUX")), 0o600)
		return
	}
	os.Exit(m.Run())
}

func TestAProgramGetsAConsoleThatItCanUse(t *testing.T) {
	file := filepath.Join(t.TempDir(), "answer")
	t.Setenv(answerVariable, file)
	t.Setenv("TERMINAL", "")
	t.Setenv("TMUX", "outer")
	own, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if err := Open(own, `a "b" & 修`); err != nil {
		t.Fatal(err)
	}
	var answer []byte
	testwait.Until(t, "its answer", func() bool {
		answer, _ = os.ReadFile(file)
		return len(answer) > 0
	})
	if want := `true ["a \"b\" & 修"] ""`; string(answer) != want {
		t.Errorf("it got %s, want %s", answer, want)
	}
}
