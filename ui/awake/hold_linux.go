package awake

import (
	"context"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
	"agentdeck/ui/bus"
)

const reason = "Coding agents are running"

// hold keeps an idle machine from sleeping until release is called, or the process ends. The person can still suspend it.
// A desktop is asked first: it has its own idle timer, and can leave the screen free to blank and lock.
func hold(ctx context.Context) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if release, held := holdDesktop(ctx); held {
		return release, nil
	}
	release, err = holdLogind(ctx)
	if err != nil {
		return nil, message.New("not_kept_awake_logind", "cannot keep the machine awake, which needs logind: {cause}", err)
	}
	return release, nil
}

// gnomeSuspend is the flag that holds off the suspending of an idle session.
const gnomeSuspend uint32 = 4

// desktops has the call that each kind takes. Its hold ends with the connection.
var desktops = []struct {
	service, path, method string
	args                  []any
}{
	{
		service: "org.gnome.SessionManager", path: "/org/gnome/SessionManager", method: "org.gnome.SessionManager.Inhibit",
		args: []any{"AgentDeck", uint32(0), reason, gnomeSuspend},
	},
	{ // KDE and Xfce
		service: "org.freedesktop.PowerManagement", path: "/org/freedesktop/PowerManagement/Inhibit",
		method: "org.freedesktop.PowerManagement.Inhibit.Inhibit", args: []any{"AgentDeck", reason},
	},
}

func holdDesktop(ctx context.Context) (release func(), held bool) {
	conn, err := bus.Connect()
	if err != nil {
		return nil, false
	}
	for _, d := range desktops {
		call := conn.Object(d.service, dbus.ObjectPath(d.path)).CallWithContext(ctx, d.method, dbus.FlagNoAutoStart, d.args...)
		if call.Err == nil {
			return func() { conn.Close() }, true
		}
	}
	conn.Close()
	return nil, false
}

// holdLogind takes an idle lock. A sleep lock is ignored by older versions, and in newer ones refuses the person's own Suspend.
func holdLogind(ctx context.Context) (release func(), err error) {
	conn, err := dbus.ConnectSystemBus(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var lock dbus.UnixFD
	err = conn.Object("org.freedesktop.login1", "/org/freedesktop/login1").
		CallWithContext(ctx, "org.freedesktop.login1.Manager.Inhibit", 0, "idle", "AgentDeck", reason, "block").Store(&lock)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(int(lock)) // a child would keep the lock
	return func() { _ = syscall.Close(int(lock)) }, nil
}
