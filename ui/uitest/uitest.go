// Package uitest gives the tests of ui a deck that they control, and servers of their own.
package uitest

import (
	"bufio"
	"context"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// Deck yields what is sent on Views, and records what is asked of it.
type Deck struct {
	Views   chan deck.View
	Edges   chan deck.Edge
	Intents chan session.Intent
}

// NewDeck returns a deck with nothing to show yet.
func NewDeck() *Deck {
	return &Deck{Views: make(chan deck.View), Edges: make(chan deck.Edge, 100), Intents: make(chan session.Intent, 100)}
}

// Show waits until a follower has taken the snapshot.
func (d *Deck) Show(s session.Snapshot) { d.Views <- deck.View{Status: deck.Status{Snapshot: s}} }

// Frames implements [deck.Deck].
func (d *Deck) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return func(yield func(deck.View, error) bool) {
		for {
			select {
			case <-ctx.Done():
				return
			case v := <-d.Views:
				if !yield(v, nil) {
					return
				}
			}
		}
	}
}

// Follow implements [deck.Deck].
func (d *Deck) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return func(yield func(deck.Status, error) bool) {
		d.Frames(ctx)(func(v deck.View, err error) bool { return yield(v.Status, err) })
	}
}

// Press implements [deck.Deck].
func (d *Deck) Press(_ context.Context, e deck.Edge) error {
	d.Edges <- e
	return nil
}

// Do implements [deck.Deck].
func (d *Deck) Do(_ context.Context, in session.Intent) (session.Result, error) {
	d.Intents <- in
	return session.Result{}, nil
}

// Serve starts a server that prints its address, and stops it with the test.
// It skips the test if the program is missing.
func Serve(t testing.TB, program string, args ...string) (address string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("needs " + program)
	}
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"HOME=" + t.TempDir()}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("%s printed no address: %v", program, err)
	}
	return strings.TrimSpace(line)
}

// Bus makes a new, empty D-Bus the session bus. It starts no service on demand.
func Bus(t testing.TB) {
	t.Helper()
	config := filepath.Join(t.TempDir(), "bus.conf")
	err := os.WriteFile(config, []byte(`<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
		<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", Serve(t, "dbus-daemon", "--config-file", config, "--print-address"))
}

// Programs makes shell scripts, by name, the only programs on PATH. Each first adds a line
// such as "name|arg|arg|" to the file $SAID, which said reads.
func Programs(t testing.TB, scripts map[string]string) (said func() string) {
	t.Helper()
	dir := t.TempDir()
	for name, script := range scripts {
		script = "#!/bin/sh\n{ printf '%s|' " + name + ` "$@"; echo; } >>"$SAID"` + "\n" + script
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("SAID", filepath.Join(dir, "said"))
	return func() string {
		text, _ := os.ReadFile(filepath.Join(dir, "said")) // absent until one runs
		return string(text)
	}
}

// OwnCache keeps what a library caches, such as Fyne's index of the system's fonts, out of the real home folder.
func OwnCache(t testing.TB) {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}
