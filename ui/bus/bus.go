// Package bus connects to the D-Bus session bus.
package bus

import (
	"fmt"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
)

// Connect opens a private connection, and never launches a bus. The shared
// connection belongs to systray, which stops following its host at the first
// signal that it does not expect.
func Connect() (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, message.New("no_session_bus", "no D-Bus session bus: {cause}", err)
	}
	err = conn.Auth(nil)
	if err == nil {
		err = conn.Hello()
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("join the D-Bus session bus: %w", err)
	}
	return conn, nil
}
