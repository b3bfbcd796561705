//go:build unix

package gemini

import (
	"os"
	"os/exec"
	"testing"

	"agentdeck/core/session"
)

// child starts a shell below the test's own process, which stands for the worker.
func (f *fixture) child(script string) {
	cmd := exec.Command("sh", "-c", script+" 2>/dev/null; echo; read -r line")
	in, err := cmd.StdinPipe()
	f.Must(err)
	out, err := cmd.StdoutPipe()
	f.Must(err)
	f.Must(cmd.Start())
	f.Cleanup(func() {
		in.Close()
		_ = cmd.Wait() // its read has failed
	})
	_, err = out.Read(make([]byte, 1)) // it runs
	f.Must(err)
}

func TestWithNoTitleANewCommandEndsTheDialog(t *testing.T) {
	f := newFixture(t)
	f.w.agent.PID = os.Getpid()
	f.write(prompt, answer("1", scheduled("run_shell_command")))
	f.child(commandStart) // from an earlier turn
	f.hook("Notification", `,"notification_type":"ToolPermission","details":{"type":"exec"}`)
	f.child(": another hook")
	if looksAgain := f.LookOnce(); !looksAgain || f.Verdict().State != session.NeedsApproval {
		t.Fatalf("unanswered, it is %v, and looks again: %v", f.Verdict().State, looksAgain)
	}
	f.child(commandStart)
	f.Tick()
	f.Want(session.Running, "run_shell_command")
}
