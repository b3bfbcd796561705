// Package x11 connects to an X server.
package x11

import (
	"errors"
	"io"
	"math"
	"os"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Display speaks the window manager hints (EWMH) to an X server. A window can
// vanish at any moment, so what cannot be read counts as absent.
type Display struct {
	*xgb.Conn
	Root xproto.Window
}

// Open connects to a display, such as ":0".
func Open(name string) (Display, error) {
	if name == "" {
		return Display{}, errors.New("DISPLAY is not set")
	}
	// xgb logs to stderr even when all is well, as with no .Xauthority.
	xgb.Logger.SetOutput(io.Discard)
	conn, err := connect(name)
	if err != nil {
		return Display{}, err
	}
	screens := xproto.Setup(conn).Roots
	if conn.DefaultScreen < 0 || conn.DefaultScreen >= len(screens) {
		conn.Close()
		return Display{}, errors.New("no such screen: " + name)
	}
	return Display{Conn: conn, Root: screens[conn.DefaultScreen].Root}, nil
}

// Check says why this process's own display cannot be opened.
func Check() error {
	d, err := Open(os.Getenv("DISPLAY"))
	if err != nil {
		return err
	}
	d.Close()
	return nil
}

// connectTimeout allows for an XWayland that starts on demand.
const connectTimeout = 4 * time.Second

// connect gives up on a server that takes the connection and never answers, which xgb would wait on for ever.
func connect(name string) (*xgb.Conn, error) {
	type result struct {
		conn *xgb.Conn
		err  error
	}
	connected := make(chan result)
	gaveUp := make(chan struct{})
	go func() {
		conn, err := xgb.NewConnDisplay(name)
		select {
		case connected <- result{conn: conn, err: err}:
		case <-gaveUp:
			if err == nil {
				conn.Close()
			}
		}
	}()
	select {
	case r := <-connected:
		return r.conn, r.err
	case <-time.After(connectTimeout):
		close(gaveUp)
		return nil, errors.New("the X server at " + name + " does not answer")
	}
}

// Request sends the window manager a message of up to five values.
func (d Display) Request(w xproto.Window, name string, values ...uint32) error {
	data := make([]uint32, 5)
	copy(data, values)
	message := xproto.ClientMessageEvent{Format: 32, Window: w, Type: d.Atom(name), Data: xproto.ClientMessageDataUnionData32New(data)}
	const mask = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	return xproto.SendEventChecked(d.Conn, false, d.Root, mask, string(message.Bytes())).Check()
}

// Number reads a property that holds one.
func (d Display) Number(w xproto.Window, name string) (uint32, bool) {
	value := d.Property(w, name)
	if len(value) < 4 {
		return 0, false
	}
	return xgb.Get32(value), true
}

// Property reads a property of any type.
func (d Display) Property(w xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(d.Conn, false, w, d.Atom(name), xproto.GetPropertyTypeAny, 0, math.MaxUint16).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

// Atom returns the server's number for a name, if it has one.
func (d Display) Atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.Conn, true, uint16(len(name)), name).Reply()
	if err != nil || reply == nil {
		return xproto.AtomNone
	}
	return reply.Atom
}
