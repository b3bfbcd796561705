//go:build unix

package task

import (
	"os/exec"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

func TestWhatWillNotExitIsKilled(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", `trap "" TERM; echo deaf; read never`)
	input, output, err := startPiped(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	key, err := proc.KeyOf(cmd.Process.Pid)
	if _, silent := output.Read(make([]byte, 8)); err != nil || silent != nil {
		t.Fatal(err, silent)
	}
	endAll(time.Millisecond, func() ([]session.Key, bool) {
		left := proc.Trees(key)
		return left, len(left) == 0
	})
	input.Close() // which ends it, if nothing has
	if err := cmd.Wait(); cmd.ProcessState.String() != "signal: killed" {
		t.Errorf("it ended with %v", err)
	}
}
