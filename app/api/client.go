package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"sync"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// ErrClosed means that the connection to the coordinator has ended.
var ErrClosed = errors.New("lost the connection to AgentDeck")

// Limits on a line from another machine. Each value can decode to a whole session, so they are counted too.
const (
	maxFarLine   = 1 << 20
	maxFarValues = 20_000
)

// Client is a [deck.Deck] over one connection. It can follow once, and make calls meanwhile.
type Client struct {
	conn    io.ReadWriteCloser
	token   string
	far     bool
	closed  chan struct{}
	failure error // why it closed

	writing sync.Mutex
	mu      sync.Mutex // guards the rest
	lastID  int
	waiting map[int]chan Response
}

// NewClient speaks the protocol on conn, which it then owns.
func NewClient(conn io.ReadWriteCloser) *Client { return (&Client{conn: conn}).start() }

// NewFarClient is [NewClient] for a server on another machine, with the token if that is a Bridge.
func NewFarClient(conn io.ReadWriteCloser, token string) *Client {
	return (&Client{conn: conn, token: token, far: true}).start()
}

func (c *Client) start() *Client {
	c.closed, c.waiting = make(chan struct{}), map[int]chan Response{}
	go func() {
		c.failure = c.read()
		close(c.closed)
	}()
	return c
}

// Close ends the connection.
func (c *Client) Close() error { return c.conn.Close() }

// AwaitEnd closes the connection once the coordinator or ctx has ended, and says why the coordinator did.
// Meanwhile it calls heard at each status, from the first of which it is sure to learn of a quit.
func (c *Client) AwaitEnd(ctx context.Context, heard func()) (err error) {
	defer c.Close()
	for _, err = range c.Follow(ctx) { // only the last can be an error
		if err == nil {
			heard()
		}
	}
	return err
}

var errOversized = errors.New("it sent a message that is too large")

func (c *Client) read() error {
	limit := math.MaxInt
	if c.far {
		limit = maxFarLine
	}
	lines := bufio.NewScanner(c.conn)
	lines.Buffer(nil, limit)
	lines.Split(wholeLines)
	for lines.Scan() {
		var r Response
		if c.far && bytes.Count(lines.Bytes(), []byte(",")) > maxFarValues {
			return errOversized
		}
		if json.Unmarshal(lines.Bytes(), &r) != nil {
			return errors.New("it sent a malformed message")
		}
		c.mu.Lock()
		for id, inbox := range c.waiting {
			if r.ID == id || r.ID == 0 { // a refusal of the whole connection has no id
				select {
				case <-inbox: // a slow follower skips to the newest
				default:
				}
				inbox <- r
			}
		}
		c.mu.Unlock()
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errOversized
	}
	return ErrClosed
}

// wholeLines drops a last line that the connection's end has cut short.
func wholeLines(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) }

// responses sends req and yields each response to it, until ctx or the connection ends.
func (c *Client) responses(ctx context.Context, req Request) iter.Seq2[Response, error] {
	return func(yield func(Response, error) bool) {
		inbox := make(chan Response, 1)
		id := c.send(req, inbox)
		defer c.forget(id)
		for {
			var r Response
			select {
			case <-ctx.Done():
				go c.cancel(id) // a server that has stopped reading must not hold up the caller
				return
			case r = <-inbox:
			case <-c.closed:
				if len(inbox) == 0 {
					yield(r, c.failure)
					return
				}
				r = <-inbox
			}
			if !yield(r, r.refusal()) || !r.OK {
				return
			}
		}
	}
}

// send writes a request whose responses go to inbox, and returns its id.
func (c *Client) send(req Request, inbox chan Response) int {
	c.mu.Lock()
	c.lastID++
	req.ID = c.lastID
	c.waiting[req.ID] = inbox
	c.mu.Unlock()
	c.write(req)
	return req.ID
}

func (c *Client) write(req Request) {
	req.Token = c.token
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = json.NewEncoder(c.conn).Encode(req) // the reader reports a broken connection, and any reason that was sent
}

func (c *Client) forget(id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.waiting, id)
}

// cancel tells the server not to carry out a request that it has yet to begin.
// It has that request's id, so that the refusal of a server without the operation reaches nobody.
func (c *Client) cancel(id int) { c.write(Request{ID: id, Op: OpCancel}) }

func (r Response) refusal() error {
	switch {
	case r.OK:
		return nil
	case r.Quit:
		return ErrQuit
	case r.Denied:
		return DeniedError(r.Error)
	case r.Error == ErrToken.Error():
		return ErrToken
	}
	return errors.New(cmp.Or(r.Error, "refused"))
}

// Call sends a request and returns its one response.
func (c *Client) Call(ctx context.Context, req Request) (Response, error) {
	for r, err := range c.responses(ctx, req) {
		return r, err
	}
	return Response{}, context.Cause(ctx)
}

// Follow implements [deck.Deck].
func (c *Client) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return convert(c.responses(ctx, Request{Op: OpStatus, Follow: true, NoFrame: true}), Response.status)
}

// Frames implements [deck.Deck].
func (c *Client) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return convert(c.responses(ctx, Request{Op: OpStatus, Follow: true}), Response.view)
}

// Status asks for the status once.
func Status(ctx context.Context, c Caller) (deck.Status, error) {
	r, err := c.Call(ctx, Request{Op: OpStatus, NoFrame: true})
	if err != nil {
		return deck.Status{}, err
	}
	return r.status()
}

// View asks for the status and its picture once.
func View(ctx context.Context, c Caller) (deck.View, error) {
	r, err := c.Call(ctx, Request{Op: OpStatus})
	if err != nil {
		return deck.View{}, err
	}
	return r.view()
}

func (r Response) status() (deck.Status, error) {
	if r.Status == nil {
		return deck.Status{}, errors.New("the answer holds no status")
	}
	return *r.Status, nil
}

func (r Response) view() (v deck.View, err error) {
	if len(r.Frame) != len(v.Frame) {
		return v, fmt.Errorf("got a frame of %d bytes, not %d", len(r.Frame), len(v.Frame))
	}
	copy(v.Frame[:], r.Frame)
	v.Status, err = r.status()
	return v, err
}

// Press implements [deck.Deck].
func (c *Client) Press(ctx context.Context, e deck.Edge) error { return press(ctx, c, e) }

func press(ctx context.Context, c Caller, e deck.Edge) error {
	if e.Motion == deck.Lost { // as when the window dies, after which no release will come
		e.Motion = deck.Cancel
	}
	for _, p := range presses {
		if p.motion == e.Motion {
			_, err := c.Call(ctx, Request{Op: p.op, Button: e.Button, Long: p.long, Cancel: p.cancel, At: e.At})
			return err
		}
	}
	return fmt.Errorf("a button has no motion %q", e.Motion)
}

// Do implements [deck.Deck].
func (c *Client) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	return Do.Call(ctx, c, in)
}
