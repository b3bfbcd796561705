package workspace

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/wake"
)

func TestTheWaitDoublesToItsCapAndAGoodRunResetsIt(t *testing.T) {
	waits := wake.NewBackoff(firstWait, longestWait)
	for _, want := range []float64{0.5, 1, 2, 4, 8, 16, 30, 30} {
		if wait := restartWait(waits, time.Second); wait.Seconds() != want {
			t.Fatalf("got %v, want %v s", wait, want)
		}
	}
	if got := restartWait(waits, time.Hour); got != firstWait {
		t.Errorf("after a good run: %v", got)
	}
}

func TestQuitEndsASupervisorWhoseDaemonWillNotStart(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("USERPROFILE", t.TempDir())
	p, err := paths.Find()
	if err != nil {
		t.Fatal(err)
	}
	said, out := io.Pipe()
	go func() { out.CloseWithError(Supervise(t.Context(), p.Supervisor(), []string{p.Home + "/none"}, out)) }()
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if strings.Contains(lines.Text(), "starts again") {
			break
		}
	}
	ended := make(chan error)
	go func() {
		_, err := io.ReadAll(said)
		ended <- err
	}()
	if !StopSupervisor(t.Context(), p.Supervisor()) {
		t.Fatal("no supervisor was found")
	}
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
