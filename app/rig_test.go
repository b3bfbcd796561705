package app

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
)

// TestMain lets the test binary be the program, so that the race detector covers it too.
func TestMain(m *testing.M) {
	// Run by its own path and with a command, as the program runs itself, it must not start the tests again.
	command := len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") && filepath.Ext(os.Args[0]) == ".test"
	if command || filepath.Base(os.Args[0]) == "agentdeck" {
		_ = os.Setenv("AGENTDECK_USB", "off") // even where a test has emptied the environment
		_ = os.Setenv("AGENTDECK_SEARCH", "off")
		if os.Getenv(proc.TestRootVariable) == "" {
			_ = os.Setenv(proc.TestRootVariable, "self")
		}
		if os.Getenv(vitalsEnv) != "" {
			go serveVitals()
		}
		os.Exit(Main(os.Args[1:]))
	}
	providertest.Main(m)
}

// user is someone with a throwaway home and tmux, whose program is the test binary.
type user struct{ *apptest.Rig }

func newUser(t *testing.T) *user {
	t.Parallel()
	return anotherUser(t)
}

func anotherUser(t *testing.T) *user {
	u := &user{apptest.New(t, "")}
	u.Program = filepath.Join(u.Root, "bin", "agentdeck")
	self, err := os.Executable()
	u.Must(err)
	u.Must(os.Symlink(self, u.Program))
	u.Setenv("GORACE", "halt_on_error=1 atexit_sleep_ms=0")
	u.Configure("")
	return u
}

// needVariablesOfShells is for a test whose agent is sh or cat, and must have its variables read. No real CLI is one of the system's programs.
func needVariablesOfShells(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS hides the variables of its own programs")
	}
}

// seesPanes waits until every session has its pane, which one that was found by its files gets a moment later.
func (u *user) seesPanes() {
	u.T.Helper()
	u.Await("the panes", func(status deck.Status) bool {
		return !slices.ContainsFunc(status.Sessions, func(s session.Session) bool { return s.Pane == "" })
	})
}

func (u *user) seesProblem(want string) {
	u.T.Helper()
	u.Await("the problem "+want, func(s deck.Status) bool {
		return strings.Contains(strings.Join(message.Texts(s.Problems), "\n"), want) && (want != "" || s.Problems == nil)
	})
}

func (u *user) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(u.Home, name)) // missing is empty
	return string(data)
}
