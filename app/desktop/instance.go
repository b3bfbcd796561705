package desktop

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/ui/login"
)

// One app has the tray and the notifications, and holds the desktop's socket. To each
// connection it sends its [login.Desktop] as a line of JSON, and then takes one of these requests.
const (
	requestShow  = "show"
	requestLeave = "leave"
)

const (
	// answerTimeout is how long either side of the socket may take.
	answerTimeout = 4 * time.Second
	// leaveTimeout is how long an app may take to end.
	leaveTimeout = 30 * time.Second
)

// serveOtherStarts serves other starts of the app until ctx ends.
func (a *app) serveOtherStarts(ctx context.Context, listener *paths.Listener) {
	stop := context.AfterFunc(ctx, func() { listener.Close() })
	defer stop()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go a.answer(conn)
	}
}

func (a *app) answer(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(answerTimeout)) // it fails only where the write will
	if err := json.NewEncoder(conn).Encode(holder{Desktop: a.desktop, Windowed: a.windowed}); err != nil {
		return
	}
	lines := bufio.NewScanner(conn)
	lines.Scan()
	switch lines.Text() {
	case requestShow:
		a.showWindow()
	case requestLeave:
		a.Log.Info("an app on another desktop takes over")
		a.end(nil)
	}
}

// holder is the app that has the socket.
type holder struct {
	login.Desktop
	Windowed bool `json:"windowed"`
}

// askHolder learns who has the socket, and sends the request, if there is one.
func askHolder(ctx context.Context, p paths.Paths, request string) (holder, error) {
	var h holder
	conn, err := p.Desktop().Dial(ctx)
	if err != nil {
		return h, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(answerTimeout)) // it fails only where the read will
	if err := json.NewDecoder(conn).Decode(&h); err != nil {
		return h, err
	}
	if request == "" {
		return h, nil
	}
	_, err = fmt.Fprintln(conn, request)
	return h, err
}

// listen takes the socket, from an app of an earlier login too. It returns [paths.ErrInUse] if one on this desktop has it.
func (a *app) listen(ctx context.Context) (*paths.Listener, error) {
	socket := a.Paths.Desktop()
	listener, err := socket.Listen()
	if !errors.Is(err, paths.ErrInUse) || !a.replacesHolder(ctx) {
		return listener, err
	}
	if _, err := askHolder(ctx, a.Paths, requestLeave); err != nil {
		a.Log.Warn("cannot ask the other app to leave", "error", err)
	}
	ctx, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	socket.AwaitRelease(ctx)
	return socket.Listen()
}

func (a *app) replacesHolder(ctx context.Context) bool {
	h, err := askHolder(ctx, a.Paths, "")
	if err != nil || !a.desktop.Beyond(h.Desktop) {
		return false
	}
	// The hotkey's state goes with the other app. An agent may not speak for the app, and so cannot replace it.
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	_, err = protocol.HotkeyProblem.Call(ctx, a.deck, "")
	return !protocol.IsDenied(err)
}

// Check says why no app shows a tray icon and notifications on this desktop.
func Check(ctx context.Context, p paths.Paths) error {
	if !p.Desktop().InUse() {
		return message.New("no_app", "no app is running to show this")
	}
	h, err := askHolder(ctx, p, "")
	if err != nil {
		return message.New("app_silent", "the app that should show this does not answer, or is of another version")
	}
	if login.Current().Beyond(h.Desktop) {
		return message.New("app_on_other_desktop", "the running app belongs to another desktop, as after a logout")
	}
	return nil
}

// HasWindow reports whether the app on this desktop has a window. It may where this program has none, as in the package for Windows.
func HasWindow(ctx context.Context, p paths.Paths) bool {
	h, err := askHolder(ctx, p, "")
	return err == nil && h.Windowed && !login.Current().Beyond(h.Desktop)
}
