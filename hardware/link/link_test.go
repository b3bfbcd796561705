//go:build unix

package link

import (
	"bytes"
	"errors"
	"io/fs"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"

	"agentdeck/core/session"
)

// deafPort is a port whose other end reads nothing.
func deafPort(t *testing.T) string {
	t.Helper()
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { master.Close(); tty.Close() })
	return tty.Name()
}

func mustOpen(t *testing.T, port string) *Conn {
	t.Helper()
	conn, err := Open(port)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestAPortInUseIsBusy(t *testing.T) {
	port := deafPort(t)
	defer mustOpen(t, port).Close()
	_, err := Open(port)
	if got := Diagnose(port, err); got.State != session.BoardBusy || !strings.Contains(got.Fix, "Thonny") {
		t.Errorf("got %v", got)
	}
}

func TestAChildProcessDoesNotKeepThePort(t *testing.T) {
	port := deafPort(t)
	conn := mustOpen(t, port)
	child := exec.CommandContext(t.Context(), "sleep", "60")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = child.Wait() })
	conn.Close()
	mustOpen(t, port).Close()
}

func TestADeafBoardBlocksNeitherSendNorClose(t *testing.T) {
	conn := mustOpen(t, deafPort(t))
	for range 1000 {
		conn.Send(bytes.Repeat([]byte("#"), 1500))
	}
	conn.Close()
}

func TestDiagnoseNamesTheCause(t *testing.T) {
	_, missing := Open(t.TempDir() + "/ttyACM0")
	for _, tc := range []struct {
		err  error
		want session.BoardState
	}{
		{missing, ""},
		{fs.ErrPermission, session.BoardDenied},
		{errors.New("not a terminal"), session.BoardFailed},
	} {
		if got := Diagnose("p", tc.err); got.State != tc.want || (got.Fix == "") != (tc.want == "") {
			t.Errorf("%v: got %#v, want %q with a fix", tc.err, got, tc.want)
		}
	}
}
