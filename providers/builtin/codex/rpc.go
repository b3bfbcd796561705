package codex

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"
)

const (
	callTimeout = 10 * time.Second
	maxMessage  = 32 << 20
)

// errRefused is the daemon's answer to a call. Its own words may quote a conversation.
var errRefused = errors.New("refused by the daemon")

// conn speaks the daemon's JSON-RPC, for one goroutine.
type conn struct {
	ws *websocket.Conn
	// in is closed when the connection breaks.
	in chan gjson.Result
	// notify takes each notification, also while a call waits.
	notify func(method string, message gjson.Result)
	lastID int64
}

type request struct {
	ID     int64  `json:"id,omitempty"`
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

// dial connects to the daemon's socket until ctx ends.
func dial(ctx context.Context, socket string, notify func(string, gjson.Result)) (*conn, error) {
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	client := &http.Client{Transport: transport, Timeout: callTimeout}
	ws, _, err := websocket.Dial(ctx, "ws://localhost/", &websocket.DialOptions{HTTPClient: client})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(maxMessage)
	c := &conn{ws: ws, in: make(chan gjson.Result), notify: notify}
	go c.read(ctx)
	return c, nil
}

func (c *conn) read(ctx context.Context) {
	defer close(c.in)
	for {
		_, data, err := c.ws.Read(ctx)
		if err != nil {
			return
		}
		c.in <- gjson.ParseBytes(data)
	}
}

func (c *conn) close() {
	_ = c.ws.CloseNow() // it may be broken already
	for range c.in {    //nolint:revive // frees the reader
	}
}

// receive handles a message that no call waits for. The daemon's own requests,
// which are approvals and questions, are answered only in hold.go.
func (c *conn) receive(message gjson.Result) {
	method := message.Get("method").Str
	if method != "" {
		c.notify(method, message)
	}
}

func (c *conn) call(ctx context.Context, method string, params any) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	c.lastID++
	err := wsjson.Write(ctx, c.ws, request{ID: c.lastID, Method: method, Params: params})
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case message, ok := <-c.in:
			switch {
			case !ok:
				err = net.ErrClosed
			case message.Get("method").Exists() || message.Get("id").Int() != c.lastID:
				c.receive(message)
			case message.Get("error").Exists():
				err = errRefused
			default:
				return message.Get("result"), nil
			}
		}
	}
	return gjson.Result{}, fmt.Errorf("%s: %w", method, err)
}

type hello struct {
	Client struct {
		Name    string `json:"name"`
		Title   string `json:"title"`
		Version string `json:"version"`
	} `json:"clientInfo"`
	Capabilities struct {
		Experimental bool     `json:"experimentalApi"`
		OptOut       []string `json:"optOutNotificationMethods"`
	} `json:"capabilities"`
}

func (c *conn) initialize(ctx context.Context) error {
	var h hello
	// This is the name of Codex's own status probe. The daemon puts any other
	// into the User-Agent of every session's model requests.
	h.Client.Name = "codex_app_server_daemon"
	h.Client.Title = "AgentDeck"
	h.Client.Version = "1"
	h.Capabilities.Experimental = true
	h.Capabilities.OptOut = []string{
		"item/started", "item/completed", "item/agentMessage/delta", "item/reasoning/summaryTextDelta",
		"item/reasoning/textDelta", "item/commandExecution/outputDelta", "turn/diff/updated", "turn/completed",
	}
	if _, err := c.call(ctx, "initialize", h); err != nil {
		return err
	}
	return wsjson.Write(ctx, c.ws, request{Method: "initialized"})
}
