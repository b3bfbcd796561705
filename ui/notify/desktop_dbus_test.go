//go:build !darwin && !windows

package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"

	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/ui/bus"
	"agentdeck/ui/uitest"
)

// server is a notification server on a real bus. It gives every notification the id 7.
type server struct {
	conn  *dbus.Conn
	calls chan string
}

func (server) GetCapabilities() ([]string, *dbus.Error) { return []string{"body-markup"}, nil }

func (s server) Notify(_ string, replaces uint32, _, _, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	s.calls <- fmt.Sprintf("replace %d with %s", replaces, body)
	return 7, nil
}

func (s server) CloseNotification(id uint32) *dbus.Error {
	s.calls <- fmt.Sprint("close ", id)
	return nil
}

func startServer(t *testing.T) server {
	conn, err := bus.Connect()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	s := server{conn, make(chan string, 10)}
	if err := conn.Export(s, servicePath, service); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.RequestName(service, dbus.NameFlagAllowReplacement|dbus.NameFlagReplaceExisting); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s server) expect(t *testing.T, call string) {
	t.Helper()
	if got := testwait.Next(t, s.calls); got != call {
		t.Fatalf("the server got %q, want %q", got, call)
	}
}

type logLines chan string

func (l logLines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

func TestServerMayStartLateAndRestart(t *testing.T) {
	uitest.Bus(t)
	if err := Check(); !errors.Is(err, errNoServer) {
		t.Errorf("with no server, Check gave %v", err)
	}
	t.Setenv("DISPLAY", "") // or the real desktop would be asked about the person
	t.Setenv("WAYLAND_DISPLAY", "")
	ctx, cancel := context.WithCancel(t.Context())
	d, log, ended := uitest.NewDeck(), make(logLines, 10), make(chan error)
	go func() { ended <- Run(ctx, d, nobody, newLedger(), nil, nil, slog.New(slog.NewTextHandler(log, nil))) }()
	d.Show(session.Snapshot{})
	alert := session.Alert{Kind: session.NeedsInput}
	ring := func(title string) {
		alert.Ring = time.Now()
		d.Show(alerting(title, alert))
	}

	ring("cat <a> & b")
	testwait.Next(t, log)
	first := startServer(t)
	first.expect(t, "replace 0 with cat &lt;a&gt; &amp; b · shop")
	if err := Check(); err != nil {
		t.Error(err)
	}
	d.Show(alerting("again", alert))
	first.expect(t, "replace 7 with again · shop")

	second := startServer(t)
	ring("restarted")
	second.expect(t, "replace 0 with restarted · shop")
	cancel()
	second.expect(t, "close 7")
	if err := testwait.Next(t, ended); err != nil {
		t.Error(err)
	}
}

func TestARevisionDoesNotBringBackWhatWasDismissed(t *testing.T) {
	uitest.Bus(t)
	s := startServer(t)
	f := openDesktop(events{}, silent).(*freedesktop)
	defer f.close()
	show := func(n notice) {
		if err := f.show(t.Context(), n); err != nil {
			t.Fatal(err)
		}
	}
	show(notice{body: "first"})
	s.expect(t, "replace 0 with first")
	if err := s.conn.Emit(servicePath, service+".NotificationClosed", uint32(7), uint32(2)); err != nil {
		t.Fatal(err)
	}
	testwait.Until(t, "the dismissal", func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return len(f.open) == 0
	})
	show(notice{body: "reworded", revision: true})
	show(notice{body: "news"})
	s.expect(t, "replace 0 with news")
}

func TestOnlyAClickOnOurNotificationCounts(t *testing.T) {
	uitest.Bus(t)
	s := startServer(t)
	clicks := make(chan string, 10)
	f := openDesktop(events{clicked: func(id, _ string) { clicks <- id }}, silent)
	defer f.close()
	if err := f.show(t.Context(), notice{session: "agent-1"}); err != nil {
		t.Fatal(err)
	}
	for _, id := range []uint32{8, 7} {
		if err := s.conn.Emit(servicePath, service+".ActionInvoked", id, "default"); err != nil {
			t.Fatal(err)
		}
	}
	if got := testwait.Next(t, clicks); got != "agent-1" || len(clicks) > 0 {
		t.Errorf("clicked %q and %d more, want only agent-1", got, len(clicks))
	}
}

func TestOnlyItsOwnButtonContinuesAtTheReset(t *testing.T) {
	uitest.Bus(t)
	s := startServer(t)
	clicks := make(chan string, 10)
	f := openDesktop(events{clicked: func(target, _ string) { clicks <- target }}, silent)
	defer f.close()
	offer := notice{session: "agent-1", offersContinue: true}
	if err := f.show(t.Context(), offer); err != nil {
		t.Fatal(err)
	}
	keys := actions(offer)
	for key, op := range map[string]session.Op{keys[0]: session.OpFocus, keys[2]: session.OpContinueAtReset} {
		if err := s.conn.Emit(servicePath, service+".ActionInvoked", uint32(7), key); err != nil {
			t.Fatal(err)
		}
		if got := clickOn(testwait.Next(t, clicks)); got.Op != op || got.Target != "agent-1" {
			t.Errorf("%s asks for %+v, want %s", key, got, op)
		}
	}
}

// hinted is a [server] that tells of each notification's urgency and desktop entry.
type hinted struct{ server }

func (s hinted) Notify(_ string, _ uint32, _, _, _ string, _ []string, hints map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	s.calls <- fmt.Sprint(hints["urgency"].Value(), " ", hints["desktop-entry"].Value())
	return 7, nil
}

func TestOnlyABlockedAgentIsCriticalAndAClickKeepsItsToken(t *testing.T) {
	uitest.Bus(t)
	s := startServer(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(s.conn.Export(hinted{s}, servicePath, service))
	tokens := make(chan string, 1)
	f := openDesktop(events{clicked: func(_, token string) { tokens <- token }}, silent)
	defer f.close()

	must(f.show(t.Context(), notice{state: session.Done}))
	s.expect(t, "1 agentdeck")
	must(f.show(t.Context(), notice{state: session.NeedsApproval}))
	s.expect(t, "2 agentdeck")

	must(s.conn.Emit(servicePath, service+".ActivationToken", uint32(7), "leave"))
	must(s.conn.Emit(servicePath, service+".ActionInvoked", uint32(7), "default"))
	if got := testwait.Next(t, tokens); got != "leave" {
		t.Errorf("the click had the token %q", got)
	}

	_, err := prop.Export(s.conn, servicePath, prop.Map{service: {"Inhibited": {Value: true}}})
	must(err)
	must(f.show(t.Context(), notice{state: session.NeedsApproval}))
	s.expect(t, "1 agentdeck")
}
