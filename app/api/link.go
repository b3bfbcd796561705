package api

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"sync"
	"time"

	"agentdeck/core/deck"
)

// link is one client's connection.
type link struct {
	conn net.Conn
	mu   sync.Mutex // orders the writes

	running sync.WaitGroup // the follower, and the requests that are answered beside the reading
	cancels sync.Map       // of those requests: the id to its [context.CancelFunc]

	// The rest is for the goroutine that reads.
	following bool
	down      map[deck.Button]bool
	unnamed   chan struct{} // closed once the last started request without an id is answered
}

// reply sends r, or the refusal err, and reports whether the client took it.
func (l *link) reply(to Request, r Response, err error) bool {
	if err != nil {
		_, denied := errors.AsType[DeniedError](err)
		r = Response{Error: err.Error(), Quit: errors.Is(err, ErrQuit), Denied: denied}
	}
	r.ID, r.OK = to.ID, err == nil
	line, err := json.Marshal(r)
	if err != nil {
		l.conn.Close()
		return false
	}
	return l.send(append(line, '\n'))
}

// send writes data, and closes the connection unless the client takes it.
func (l *link) send(data []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.conn.SetWriteDeadline(time.Now().Add(patience)) // it fails only where the write will
	if _, err := l.conn.Write(data); err != nil {
		l.conn.Close()
		return false
	}
	return true
}

// start answers a request beside the reading. Those without an id keep their order, since nothing else tells their responses apart.
func (l *link) start(ctx context.Context, id int, answer func(context.Context)) {
	if id == 0 {
		previous, done := l.unnamed, make(chan struct{})
		l.unnamed = done
		l.running.Go(func() {
			defer close(done)
			if previous != nil {
				<-previous
			}
			answer(ctx)
		})
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	l.cancels.Store(id, cancel)
	l.running.Go(func() {
		defer l.cancel(id)
		answer(ctx)
	})
}

// cancel ends the context of the started request with the given id, if there is one.
func (l *link) cancel(id int) {
	if cancel, ok := l.cancels.LoadAndDelete(id); ok {
		cancel.(context.CancelFunc)()
	}
}

// noteButton keeps track of the buttons that this client holds down.
func (l *link) noteButton(req Request) {
	switch req.Op {
	case OpButtonDown:
		if l.down == nil {
			l.down = map[deck.Button]bool{}
		}
		l.down[req.Button] = true
	case OpPress, OpButtonUp:
		delete(l.down, req.Button)
	}
}

// abandoned reports whether a client of the control socket has closed it, and not only its sending side.
func (l *link) abandoned() bool {
	_, local := l.conn.(*net.UnixConn)
	return local && !l.send(nil)
}

// awaitHangUp waits until a client that has stopped writing has all its answers, or stops reading too. TCP tells the
// two apart only once something is sent, so a follower gets a space, which JSON skips; empty writes then fetch the verdict.
func (l *link) awaitHangUp() {
	answered := make(chan struct{})
	go func() {
		l.running.Wait()
		close(answered)
	}()
	var probe []byte
	if l.following {
		probe = []byte(" ")
	}
	for wait := time.Millisecond; l.send(probe); probe, wait = nil, min(4*wait, patience) {
		select {
		case <-answered:
			return
		case <-time.After(wait):
		}
	}
}
