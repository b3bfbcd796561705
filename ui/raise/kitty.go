package raise

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// kitty takes commands on a socket, if its settings allow that. Its own client would take 200 ms to start.
type kitty struct{}

var errKittyClosed = message.New("kitty_remote_control_off",
	"kitty picks a tab only with these lines in kitty.conf: allow_remote_control socket-only, and listen_on unix:@kitty")

// A command and its reply are JSON between these.
const kittyStart, kittyEnd = "\x1bP@kitty-cmd", "\x1b\\"

func (kitty) shows(t session.Terminal) bool { return runs(t, "kitty") }

func (kitty) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	socket, isUnix := strings.CutPrefix(t.Env["KITTY_LISTEN_ON"], "unix:")
	id, err := strconv.Atoi(t.Env["KITTY_WINDOW_ID"])
	if !isUnix || err != nil {
		return selection{}, errKittyClosed
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return selection{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	const command = `{"cmd":"focus-window","version":[0,26,0],"payload":{"match":"id:%d"}}`
	if _, err := fmt.Fprintf(conn, kittyStart+command+kittyEnd, id); err != nil {
		return selection{}, err
	}
	return selection{}, readKittyReply(conn)
}

func readKittyReply(conn io.Reader) error {
	reader := bufio.NewReader(conn)
	if _, err := reader.Discard(len(kittyStart)); err != nil {
		return errKittyClosed
	}
	var reply struct {
		OK    bool   `json:"ok"`
		Error string `json:"error"`
	}
	if err := json.NewDecoder(reader).Decode(&reply); err != nil {
		return err
	}
	if !reply.OK {
		return message.New("kitty_refused", "kitty: {detail}", reply.Error)
	}
	return nil
}
