//go:build e2e && linux

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/testwait"
)

// rig runs the real binary in a throwaway home. [newDesktop] adds a display.
type rig struct{ *apptest.Rig }

var binary = sync.OnceValues(func() (string, error) {
	if bin := os.Getenv("AGENTDECK_BIN"); bin != "" {
		return filepath.Abs(bin)
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(filepath.Dir(self), "agentdeck") // go test removes this folder
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", filepath.Dir(bin), "agentdeck", "agentdeck/app/agentdeck-hook").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build agentdeck: %w\n%s", err, out)
	}
	return bin, nil
})

func newRig(t testing.TB) *rig {
	t.Helper()
	bin, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{apptest.New(t, bin)}
	// Left unset, this would default to the bus of whoever runs the tests.
	r.Setenv("DBUS_SESSION_BUS_ADDRESS", r.busAddress())
	return r
}

func (r *rig) busAddress() string { return "unix:path=" + filepath.Join(r.Root, "run", "bus") }

// awaitPage waits for a page, and then for the deck to take presses on it.
func (r *rig) awaitPage(page deck.Page, selected string) {
	r.T.Helper()
	r.Await(fmt.Sprintf("page %s with %q selected", page, selected), func(s deck.Status) bool {
		return s.Page == page && (selected == "" || s.Selected == selected)
	})
	// The deck drops a press within 300 ms of a change that it made by itself.
	time.Sleep(350 * time.Millisecond)
}

// frame asks the Bridge for the picture.
func (r *rig) frame() screen.Frame {
	r.T.Helper()
	conn, bridge := r.DialBridge()
	defer conn.Close()
	r.Must(conn.SetDeadline(time.Now().Add(testwait.Timeout)))
	_, err := fmt.Fprintf(conn, `{"token":%q,"op":"status"}`+"\n", bridge.Token)
	r.Must(err)
	var answer struct{ Frame []byte }
	r.Must(json.NewDecoder(bufio.NewReader(conn)).Decode(&answer))
	if len(answer.Frame) != len(screen.Frame{}) {
		r.T.Fatalf("the Bridge gave a frame of %d bytes", len(answer.Frame))
	}
	return screen.Frame(answer.Frame)
}
