package desktop

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/self"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/raise"
	"agentdeck/ui/window"
)

// WindowCommand is the hidden command that runs [RunWindow].
const WindowCommand = "window"

// RunWindow is the window's own process. It speaks the protocol on its standard
// input and output, and ends with them. It must be called on the main goroutine.
func RunWindow(ctx context.Context) error {
	err := window.Run(ctx, client.NewConn(stdio{os.Stdin, os.Stdout}))
	if errors.Is(err, client.ErrClosed) || errors.Is(err, protocol.ErrQuit) {
		return nil
	}
	return err
}

type stdio struct {
	io.Reader
	io.WriteCloser
}

// child is a window that is open.
type child struct {
	pid    int
	closed chan error
}

// openWindow starts the window's process, and serves it the deck.
func openWindow(ctx context.Context, local []server.Handler, deck appDeck) (*child, error) {
	cmd, err := self.Command(WindowCommand)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd.Stderr = &firstBytes{&stderr}
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &child{pid: cmd.Process.Pid, closed: make(chan error, 1)}
	go func() {
		handlers := []server.Handler{server.HandleIntents(deck.Do), server.Await(protocol.AwaitWindow, deck.requests.follower())}
		server.New(allowWindow, deck, slices.Concat(handlers, local)...).Forwarding(deck).ServeStream(ctx, stdio{out, in})
		stuck := time.AfterFunc(2*time.Second, func() { _ = cmd.Process.Kill() })
		defer stuck.Stop()
		if err := cmd.Wait(); err != nil && ctx.Err() == nil {
			c.closed <- fmt.Errorf("%w %s", err, strings.TrimSpace(stderr.String()))
		}
		close(c.closed)
	}()
	return c, nil
}

// allowWindow is a [server.Policy]. The window is this process's own child, and acts for the person.
func allowWindow(ctx context.Context, _ protocol.Request) (context.Context, error) { return ctx, nil }

// firstBytes keeps the start of what is written, where a crash gives its cause.
type firstBytes struct{ buf *bytes.Buffer }

func (f *firstBytes) Write(p []byte) (int, error) {
	const limit = 400
	f.buf.Write(p[:min(len(p), limit-f.buf.Len())])
	return len(p), nil
}

// keepWindow opens the window at each request, or raises it if it is open, until ctx ends.
func (a *app) keepWindow(ctx context.Context) {
	open := new(child)
	openedFor := 0 // how many requests there had been when it opened
	for {
		select {
		case <-ctx.Done():
			if open.closed != nil {
				<-open.closed
			}
			return
		case err := <-open.closed:
			open = new(child)
			a.warn("window", err)
			if a.Demo {
				a.end(nil)
			} else if a.deck.requests.unservedAfter(openedFor) { // it came while the window was closing
				a.showRequested.Notify()
			}
		case <-a.showRequested:
			if open.closed != nil {
				open.raise(ctx)
				continue
			}
			openedFor = a.deck.requests.count()
			opened, err := openWindow(ctx, a.Local, a.deck)
			if err != nil {
				a.warn("window", err)
				continue
			}
			open = opened
		}
	}
}

func (c *child) raise(ctx context.Context) {
	env := map[string]string{"DISPLAY": os.Getenv("DISPLAY"), "XAUTHORITY": os.Getenv("XAUTHORITY")}
	_ = raise.Window(ctx, session.Terminal{PIDs: []int{c.pid}, Env: env}) // it is open either way
}

// OpenDemo starts the demo in a window of its own.
func OpenDemo() error {
	if window.Check() != nil {
		return errors.New("in a terminal, run: agentdeck demo")
	}
	cmd, err := self.Command("demo")
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // it reports to its own log
	return nil
}
