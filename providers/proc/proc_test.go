package proc

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentdeck/core/testwait"
)

// childVariable makes the test binary a child that lasts until its input ends.
const childVariable = "AGENTDECK_PROC_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	if os.Getenv(childVariable) == confinedChild {
		reportReach()
		return
	}
	_, _ = os.Stdout.WriteString("!")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func childCommand(t *testing.T) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), "two words", "修复")
	cmd.Dir, cmd.Env = t.TempDir(), []string{childVariable + "=a b", "SECRET=x"}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
	})
	return cmd
}

// startChild returns a child that is up, and what makes it exit.
func startChild(t *testing.T) (*exec.Cmd, io.Closer) {
	cmd := childCommand(t)
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	must(out.Read(make([]byte, 1)))
	return cmd, in
}

func TestAChildIsReadAsItWasStarted(t *testing.T) {
	cmd, _ := startChild(t)
	p := must(Stat(cmd.Process.Pid))
	if p.Parent != os.Getpid() || p.Stopped || time.Since(p.Started).Abs() > 5*time.Minute {
		t.Errorf("got %+v", p)
	}
	if args := Args(p.PID); !slices.Equal(args, cmd.Args) {
		t.Errorf("its arguments are %q", args)
	}
	if env := Env(p.PID, childVariable); len(env) != 1 || env[childVariable] != "a b" {
		t.Errorf("its variables are %q", env)
	}
	if dir := Dir(p.PID); dir != filepath.Clean(dir) || !os.SameFile(must(os.Stat(dir)), must(os.Stat(cmd.Dir))) {
		t.Errorf("its folder is %q, not %q", dir, cmd.Dir)
	}
	if line := Lineage(p.PID); len(line) < 2 || line[1].PID != os.Getpid() {
		t.Errorf("its lineage is %+v", line)
	}
	testwait.Until(t, "it to be listed", func() bool { return slices.Contains(Children(os.Getpid()), p.PID) })
}

func TestWaitEndsWithItsContextOrAnExitThatNobodyHasCollected(t *testing.T) {
	cmd, in := startChild(t)
	key := must(Stat(cmd.Process.Pid)).Key()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := Wait(ctx, key); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("with the child alive, Wait gave %v", err)
	}
	time.AfterFunc(20*time.Millisecond, func() { in.Close() })
	if err := Wait(t.Context(), key); err != nil {
		t.Fatal(err)
	}
	if _, err := Again(key); !errors.Is(err, ErrGone) {
		t.Errorf("after its exit, reading it gave %v", err)
	}
}

func TestEndSparesAProcessThatOnlyHasTheSamePid(t *testing.T) {
	cmd, _ := startChild(t)
	key := must(Stat(cmd.Process.Pid)).Key()
	earlier := key
	earlier.Start--
	if err := End(t.Context(), time.Minute, earlier); err != nil || gone(key) {
		t.Fatalf("ending an earlier process gave %v, and the child is gone: %v", err, gone(key))
	}
	if err := End(t.Context(), time.Minute, key); err != nil || !gone(key) {
		t.Errorf("ending the child gave %v, and it is gone: %v", err, gone(key))
	}
}

func TestAPortLeadsToBothItsEnds(t *testing.T) {
	listener := must(net.Listen("tcp4", "127.0.0.1:0"))
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).Port
	if p, err := Listener(port); err != nil || p.PID != os.Getpid() || len(Dialers(port)) != 0 {
		t.Errorf("got the listener %+v, %v, and the dialers %+v", p, err, Dialers(port))
	}
	defer must(net.Dial("tcp4", listener.Addr().String())).Close()
	if got := Dialers(port); len(got) != 1 || got[0].PID != os.Getpid() {
		t.Errorf("got the dialers %+v", got)
	}
}
