package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"math"
	"sync"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Limits on a line from another machine. Each value can decode to a whole session, so they are counted too.
const (
	maxRemoteLine   = 1 << 20
	maxRemoteValues = 20_000
)

// ErrClosed means that the connection to the coordinator has ended.
var ErrClosed = message.New("connection_lost", "lost the connection to AgentDeck")

var errTooLarge = message.New("response_too_large", "it sent a message that is too large")

// Conn is a [deck.Deck] over one connection. It can follow once, and make calls meanwhile.
type Conn struct {
	stream  io.ReadWriteCloser
	token   string
	remote  bool
	closed  chan struct{}
	failure error // why it closed

	writing sync.Mutex
	mu      sync.Mutex // guards the rest
	lastID  int
	pending map[int]chan protocol.Response
}

// NewConn speaks the protocol on stream, which it then owns.
func NewConn(stream io.ReadWriteCloser) *Conn { return start(&Conn{stream: stream}) }

// NewRemoteConn is [NewConn] for a server on another machine, with the token if that is a Bridge.
func NewRemoteConn(stream io.ReadWriteCloser, token string) *Conn {
	return start(&Conn{stream: stream, token: token, remote: true})
}

func start(c *Conn) *Conn {
	c.closed = make(chan struct{})
	c.pending = map[int]chan protocol.Response{}
	go func() {
		c.failure = c.read()
		close(c.closed)
	}()
	return c
}

// Close ends the connection.
func (c *Conn) Close() error { return c.stream.Close() }

// Call implements [protocol.Caller].
func (c *Conn) Call(ctx context.Context, req protocol.Request) (protocol.Response, error) {
	return first(ctx, c.responses(ctx, req))
}

// Follow implements [deck.Deck].
func (c *Conn) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return decodeEach(c.responses(ctx, followRequest()), statusIn)
}

// Frames implements [deck.Deck].
func (c *Conn) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return decodeEach(c.responses(ctx, framesRequest()), new(viewDecoder).decode)
}

// Press implements [deck.Deck].
func (c *Conn) Press(ctx context.Context, e deck.Edge) error { return press(ctx, c, e) }

// Do implements [deck.Deck].
func (c *Conn) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	return Do(ctx, c, in)
}

// AwaitEnd closes the connection once the coordinator or ctx has ended, and says why the coordinator did.
// Meanwhile it calls onStatus at each status. From the first of those, it is sure to learn of a quit.
func (c *Conn) AwaitEnd(ctx context.Context, onStatus func()) error {
	defer c.Close()
	for _, err := range c.Follow(ctx) {
		if err != nil {
			return err
		}
		onStatus()
	}
	return nil
}

// read delivers responses until the connection ends, and says why it did.
func (c *Conn) read() error {
	limit := math.MaxInt
	if c.remote {
		limit = maxRemoteLine
	}
	lines := bufio.NewScanner(c.stream)
	lines.Buffer(nil, limit)
	lines.Split(wholeLines)
	for lines.Scan() {
		if c.remote && bytes.Count(lines.Bytes(), []byte(",")) > maxRemoteValues {
			return errTooLarge
		}
		var r protocol.Response
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			return message.New("response_malformed", "it sent a malformed message")
		}
		c.deliver(r)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLarge
	}
	return ErrClosed
}

// wholeLines drops a last line that the connection's end has cut short.
func wholeLines(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) }

// deliver gives r to its request. A refusal of the whole connection has no id, and goes to all.
func (c *Conn) deliver(r protocol.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, latest := range c.pending {
		if r.ID != id && r.ID != 0 {
			continue
		}
		select {
		case <-latest: // a slow follower skips to the newest
		default:
		}
		latest <- r
	}
}

// responses sends req and yields each response to it, until ctx or the connection ends.
func (c *Conn) responses(ctx context.Context, req protocol.Request) responses {
	return func(yield func(protocol.Response, error) bool) {
		latest := make(chan protocol.Response, 1)
		id := c.send(req, latest)
		defer c.forget(id)
		for {
			var r protocol.Response
			select {
			case <-ctx.Done():
				go c.cancel(id) // a server that has stopped reading must not hold up the caller
				return
			case r = <-latest:
			case <-c.closed:
				if len(latest) == 0 {
					yield(r, c.failure)
					return
				}
				r = <-latest
			}
			if !yield(r, r.Err()) || !r.OK {
				return
			}
		}
	}
}

// send writes a request whose responses go to latest, and returns its id.
func (c *Conn) send(req protocol.Request, latest chan protocol.Response) int {
	c.mu.Lock()
	c.lastID++
	req.ID = c.lastID
	c.pending[req.ID] = latest
	c.mu.Unlock()
	c.write(req)
	return req.ID
}

func (c *Conn) write(req protocol.Request) {
	req.Token = c.token
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = json.NewEncoder(c.stream).Encode(req) // the reader reports a broken connection, and any reason that was sent
}

func (c *Conn) forget(id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pending, id)
}

// cancel tells the server not to carry out a request that it has yet to begin.
// It has that request's id, so that the refusal of a server without the operation reaches nobody.
func (c *Conn) cancel(id int) { c.write(protocol.Request{ID: id, Op: protocol.OpCancel}) }
