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
	"agentdeck/core/protocol"
	"agentdeck/ui/login"
)

// One app has the tray and the notifications, and holds the desktop's door. To each
// connection it sends its [login.Desktop] as a line of JSON, and then takes one of these requests.
const (
	requestShow  = "show"
	requestLeave = "leave"
)

const (
	// answerWithin is how long either side of the door may take.
	answerWithin = 4 * time.Second
	// leaveWithin is how long an app may take to end.
	leaveWithin = 30 * time.Second
)

// answerDoor serves other starts of the app until ctx ends.
func (a *app) answerDoor(ctx context.Context, door *paths.Listener) {
	defer context.AfterFunc(ctx, func() { door.Close() })()
	for {
		conn, err := door.Accept()
		if err != nil {
			return
		}
		go a.answer(conn)
	}
}

func (a *app) answer(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(answerWithin)) // it fails only where the write will
	if json.NewEncoder(conn).Encode(holder{Desktop: a.desktop, Windowed: a.windowed}) != nil {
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

// holder is the app that has the door.
type holder struct {
	login.Desktop
	Windowed bool `json:"windowed"`
}

// knock learns who has the door, and sends the request, if there is one.
func knock(ctx context.Context, p paths.Paths, request string) (holder, error) {
	var h holder
	conn, err := p.Desktop().Dial(ctx)
	if err != nil {
		return h, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(answerWithin)) // it fails only where the read will
	if err := json.NewDecoder(conn).Decode(&h); err != nil || request == "" {
		return h, err
	}
	_, err = fmt.Fprintln(conn, request)
	return h, err
}

// holdDoor takes the door, from an app of an earlier login too. It returns [paths.ErrInUse] if one on this desktop has it.
func (a *app) holdDoor(ctx context.Context) (*paths.Listener, error) {
	door := a.Paths.Desktop()
	held, err := door.Listen()
	if !errors.Is(err, paths.ErrInUse) || !a.replacesHolder(ctx) {
		return held, err
	}
	if _, err := knock(ctx, a.Paths, requestLeave); err != nil {
		a.Log.Warn("cannot ask the other app to leave", "error", err)
	}
	ctx, cancel := context.WithTimeout(ctx, leaveWithin)
	defer cancel()
	door.AwaitRelease(ctx)
	return door.Listen()
}

func (a *app) replacesHolder(ctx context.Context) bool {
	h, err := knock(ctx, a.Paths, "")
	if err != nil || !a.desktop.Beyond(h.Desktop) {
		return false
	}
	// The hotkey's state goes with the other app. An agent may not speak for the app, and so cannot replace it.
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	_, err = protocol.HotkeyProblem.Call(ctx, a.deck, "")
	return !protocol.IsDenied(err)
}

// Check says why no app shows a tray icon and notifications on this desktop.
func Check(ctx context.Context, p paths.Paths) error {
	if !p.Desktop().InUse() {
		return errors.New("no app is running to show this")
	}
	h, err := knock(ctx, p, "")
	if err != nil {
		return errors.New("the app that should show this does not answer, or is of another version")
	}
	if login.Current().Beyond(h.Desktop) {
		return errors.New("the running app belongs to another desktop, as after a logout")
	}
	return nil
}
