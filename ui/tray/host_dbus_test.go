//go:build !darwin && !windows

package tray

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/ui/uitest"
)

func TestWithoutABusRunWaitsAndEndsCleanly(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/none")
	if err := Check(); err == nil || !strings.Contains(err.Error(), "session bus") {
		t.Errorf("Check gave %v, want it to name the bus", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	d, ended := uitest.NewDeck(), make(chan error)
	go func() { ended <- Run(ctx, d, false) }()
	d.Show(session.Snapshot{Sessions: []session.Session{{State: session.NeedsInput}}})
	cancel()
	if err := testwait.Next(t, ended); err != nil {
		t.Error(err)
	}
}

func TestCheckSaysWhenNoHostIsOnTheBus(t *testing.T) {
	uitest.Bus(t)
	if err := Check(); err == nil || !strings.Contains(err.Error(), "shows no tray icons") {
		t.Errorf("Check gave %v", err)
	}
}

func TestRebuildingTheMenuLeavesNothingBehind(t *testing.T) {
	// systray starts only once in a process, so this test takes one of its own.
	const inChild = "AGENTDECK_TEST_TRAY"
	if os.Getenv(inChild) == "" {
		uitest.Bus(t)
		t.Setenv(inChild, "1")
		if out, err := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	ctx, cancel := context.WithCancel(t.Context())
	d, ended := uitest.NewDeck(), make(chan error)
	go func() { ended <- Run(ctx, d, false) }()
	d.Show(session.Snapshot{})
	d.Show(session.Snapshot{}) // taken once the first menu is built
	const updates = 200
	before := runtime.NumGoroutine()
	for i := range updates {
		d.Show(session.Snapshot{Sessions: make([]session.Session, i%5)})
	}
	testwait.Until(t, "the old items' goroutines to end", func() bool { return runtime.NumGoroutine() < before+updates/10 })
	cancel()
	if err := testwait.Next(t, ended); err != nil {
		t.Error(err)
	}
}
