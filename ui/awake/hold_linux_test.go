package awake

import (
	"io"
	"os"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/ui/bus"
	"agentdeck/ui/uitest"
)

// logind gives out one end of a pipe as the lock, as the real one does.
type logind struct {
	lock  dbus.UnixFD
	asked chan string
}

func (l logind) Inhibit(what, _, _, mode string) (dbus.UnixFD, *dbus.Error) {
	l.asked <- what + " " + mode
	return l.lock, nil
}

func TestSleepIsHeldOffOnlyWhileAnAgentRunsAndThePersonAsks(t *testing.T) {
	uitest.Bus(t)
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	conn, err := bus.Connect()
	must(err)
	defer conn.Close()
	watch, lock, err := os.Pipe()
	must(err)
	l := logind{dbus.UnixFD(lock.Fd()), make(chan string, 10)}
	must(conn.Export(l, "/org/freedesktop/login1", "org.freedesktop.login1.Manager"))
	_, err = conn.RequestName("org.freedesktop.login1", 0)
	must(err)

	d, reports := uitest.NewDeck(), make(chan error, 10)
	go Run(t.Context(), d, func(err error) { reports <- err })
	show := func(state session.State, keep bool) {
		s := session.Snapshot{Sessions: []session.Session{{Key: session.Key{Host: session.Local}, State: state}}, Prefs: prefs.Prefs{KeepAwake: keep}}
		d.Show(s)
		d.Show(s) // taken only once the first has been acted on
	}
	show(session.Running, false)
	show(session.NeedsApproval, true)
	if len(l.asked) > 0 {
		t.Fatal("took a lock with no cause")
	}
	show(session.Running, true)
	if got := testwait.Next(t, l.asked); got != "idle block" || len(l.asked)+len(reports) > 0 {
		t.Fatalf("asked for %q, then %d times more, with %d failures", got, len(l.asked), len(reports))
	}
	lock.Close()
	released := make(chan error)
	go func() { _, err := io.ReadAll(watch); released <- err }()
	show(session.Done, true)
	must(testwait.Next(t, released))
}

// gnome notes the flags of each hold.
type gnome struct{ asked chan uint32 }

func (g gnome) Inhibit(_ string, _ uint32, _ string, flags uint32) (uint32, *dbus.Error) {
	g.asked <- flags
	return 1, nil
}

func TestADesktopIsAskedInPlaceOfLogind(t *testing.T) {
	uitest.Bus(t)
	t.Setenv("DBUS_SYSTEM_BUS_ADDRESS", os.Getenv("DBUS_SESSION_BUS_ADDRESS")) // which has no logind
	conn, err := bus.Connect()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	g := gnome{asked: make(chan uint32, 1)}
	if err := conn.Export(g, "/org/gnome/SessionManager", "org.gnome.SessionManager"); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.RequestName("org.gnome.SessionManager", 0); err != nil {
		t.Fatal(err)
	}
	release, err := hold(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if flags := testwait.Next(t, g.asked); flags != gnomeSuspend {
		t.Errorf("asked with the flags %d", flags)
	}
}
