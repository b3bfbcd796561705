package app

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/api"
	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// TestMain lets the test binary be the program, so that the race detector covers it too.
func TestMain(m *testing.M) {
	// Run by its own path and with a command, as the program runs itself, it must not start the tests again.
	command := len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") && filepath.Ext(os.Args[0]) == ".test"
	if command || filepath.Base(os.Args[0]) == "agentdeck" {
		_ = os.Setenv("AGENTDECK_USB", "off") // even where a test has emptied the environment
		if os.Getenv(vitalsEnv) != "" {
			go serveVitals()
		}
		os.Exit(Main(os.Args[1:]))
	}
	providertest.Main(m)
}

// user is someone with a throwaway home and tmux, and the program.
type user struct {
	*providertest.Rig
	program string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	return anotherUser(t)
}

func anotherUser(t *testing.T) *user {
	u := &user{Rig: providertest.New(t)}
	u.program = filepath.Join(u.Root, "bin", "agentdeck")
	self, err := os.Executable()
	u.must(err)
	u.must(os.Symlink(self, u.program))
	u.Env = append(u.Env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	u.configure("")
	return u
}

func (u *user) must(err error) {
	u.T.Helper()
	if err != nil {
		u.T.Fatal(err)
	}
}

// configure saves the config in one step, keeping the Bridge off the port that a real AgentDeck uses.
func (u *user) configure(config string) {
	u.Write("config.new", []byte(config+"\n[bridge]\nport = 0\n"))
	dir := filepath.Join(u.Home, ".config/agentdeck")
	u.must(os.MkdirAll(dir, 0o700))
	u.must(os.Rename(filepath.Join(u.Home, "config.new"), filepath.Join(dir, "config.toml")))
}

func (u *user) statePath(name string) string {
	return filepath.Join(u.Home, ".local/state/agentdeck", name)
}

func (u *user) try(args ...string) (stdout, stderr string, err error) {
	var out, complaint bytes.Buffer
	cmd := u.Command(u.program, args...)
	cmd.Stdout, cmd.Stderr = &out, &complaint
	err = cmd.Run()
	return out.String(), complaint.String(), err
}

func (u *user) run(args ...string) string {
	u.T.Helper()
	out, complaint, err := u.try(args...)
	if err != nil || complaint != "" {
		u.T.Fatalf("agentdeck %s: %v: %s", args, err, complaint)
	}
	return out
}

// refused checks that a command fails with one line that holds want.
func (u *user) refused(want string, args ...string) {
	u.T.Helper()
	if _, complaint, err := u.try(args...); err == nil || !strings.Contains(complaint, want) || strings.Count(complaint, "\n") != 1 {
		u.T.Errorf("agentdeck %s: %v: %q; want one line with %q", args, err, complaint, want)
	}
}

// process is the program, running in the background.
type process struct {
	*exec.Cmd
	output string // the file that takes it
	ended  chan error
}

func (u *user) start(args ...string) *process {
	u.T.Helper()
	out, err := os.CreateTemp(u.Root, "output")
	u.must(err)
	defer out.Close()
	p := &process{u.Command(u.program, args...), out.Name(), make(chan error, 1)}
	p.Stdout, p.Stderr = out, out
	u.must(p.Start())
	go func() {
		p.ended <- p.Wait()
		close(p.ended)
	}()
	u.T.Cleanup(func() {
		p.kill()
		if u.T.Failed() || strings.Contains(p.printed(), "DATA RACE") {
			u.T.Errorf("agentdeck %s printed:\n%s", args, p.printed())
		}
	})
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.ended
}

func (p *process) printed() string {
	data, _ := os.ReadFile(p.output)
	return string(data)
}

func (u *user) daemon() *process {
	u.T.Helper()
	p := u.start("daemon")
	u.await("an answer", func(deck.Status) bool { return true })
	return p
}

// await asks the control socket itself, since a process for each try is slow under the race detector.
func (u *user) await(what string, ok func(deck.Status) bool) (status deck.Status) {
	u.T.Helper()
	var err error
	defer func() {
		if u.T.Failed() {
			last, _ := json.Marshal(status)
			u.T.Logf("the last status was %s (%v)", last, err)
		}
	}()
	u.Wait(what, func() bool {
		ctx, cancel := context.WithTimeout(context.Background(), providertest.Patience)
		defer cancel()
		var conn net.Conn
		if conn, err = paths.Of(u.Home).Control().Dial(ctx); err != nil {
			return false
		}
		defer conn.Close()
		status, err = api.Status(ctx, api.NewClient(conn))
		return err == nil && ok(status)
	})
	return status
}

// sees waits until the sessions are as want says, such as "claude-1:idle robo-1:running".
func (u *user) sees(want string) deck.Status {
	u.T.Helper()
	return u.await(want, func(status deck.Status) bool {
		var got []string
		for _, s := range status.Sessions {
			got = append(got, fmt.Sprint(s.ID, ":", s.State))
		}
		return strings.Join(got, " ") == want
	})
}

// seesPanes waits until every session has its pane, which one that was found by its files gets a moment later.
func (u *user) seesPanes() {
	u.T.Helper()
	u.await("the panes", func(status deck.Status) bool {
		return !slices.ContainsFunc(status.Sessions, func(s session.Session) bool { return s.Pane == "" })
	})
}

func (u *user) seesProblem(want string) {
	u.T.Helper()
	u.await("the problem "+want, func(s deck.Status) bool {
		return strings.Contains(strings.Join(s.Problems, "\n"), want) && (want != "" || s.Problems == nil)
	})
}
