package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"reflect"
	"slices"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/detach"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/app/server"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// startWithin is how long a coordinator that the link starts has to open its door.
const startWithin = 20 * time.Second

// allowed is all that another machine may ask for.
var allowed = []session.Op{
	session.OpFocus, session.OpIgnore, session.OpSnooze, session.OpRename, session.OpMute, session.OpUnmute,
	session.OpContinue, session.OpInterrupt, session.OpQueue, session.OpClear, session.OpMove, session.OpClose,
	session.OpNew, session.OpResume, session.OpChoices, session.OpHistory,
}

var errNotOverLink = errors.New("that cannot be asked over a link")

// Serve is the far end of a link, until its input or ctx ends. If no coordinator
// runs, it runs this program with the arguments in start, and leaves that running.
func Serve(ctx context.Context, p paths.Paths, start []string, in io.Reader, out io.WriteCloser) error {
	conn, err := join(ctx, p.Control(), start)
	if err != nil {
		return err
	}
	defer conn.Close()
	// A banner may lack its last line break.
	if _, err := fmt.Fprintf(out, "\n%s%d\n", greeting, version); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	abandoned := time.AfterFunc(config.MaxTimeout, cancel) // sshd may take hours to see that a laptop has gone
	defer abandoned.Stop()
	local := client.New(p)
	server.New(server.Only(protocol.OpStatus, protocol.OpCancel, beat.Op, act.Op), outward{conn},
		server.Await(beat, func(ctx context.Context, _ protocol.None) (time.Time, error) {
			abandoned.Reset(config.MaxTimeout)
			_, err := client.Status(ctx, conn) // a frozen coordinator is as bad as a frozen link
			return time.Now(), err
		}),
		server.Await(act, func(ctx context.Context, o order) (session.Result, error) { return obey(ctx, local, o) }),
	).ServeStream(ctx, stream{in, out})
	return nil
}

func obey(ctx context.Context, d deck.Deck, o order) (session.Result, error) {
	in := o.Intent
	switch _, further := session.SplitID(in.Target); {
	case further+in.Launch.Host != "" || !slices.Contains(allowed, in.Op) || in.Op == session.OpFocus && in.Target == "":
		return session.Result{}, errNotOverLink
	case time.Now().After(o.Until):
		return session.Result{}, errors.New("the command arrived too late, and was dropped")
	}
	if dir := new(config.Path); dir.UnmarshalText([]byte(in.Launch.Dir)) == nil {
		in.Launch.Dir = dir.Name // ~ is this host's home
	}
	in.Afar = true
	return d.Do(ctx, in)
}

func join(ctx context.Context, door paths.Endpoint, start []string) (*client.Conn, error) {
	conn, err := door.Dial(ctx)
	if err == nil {
		return client.NewConn(conn), nil
	}
	daemon, err := self.Command(start...)
	if err != nil {
		return nil, err
	}
	daemon.Args[0] = os.Args[0]
	daemon.SysProcAttr = detach.Attr()
	if err := daemon.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the coordinator: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startWithin)
	defer cancel()
	go func() {
		_ = daemon.Wait() // only that it ended matters
		cancel()
	}()
	for pause(ctx, 10*time.Millisecond, nil) {
		if conn, err := door.Dial(ctx); err == nil {
			return client.NewConn(conn), nil
		}
	}
	return nil, errors.New("the coordinator does not start; to see why, run there: agentdeck daemon")
}

// outward is the deck as another machine may see it: this host's own sessions and alerts, and no more.
type outward struct{ conn *client.Conn }

func (o outward) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return func(yield func(deck.Status, error) bool) {
		var last deck.Status
		for status, err := range o.conn.Follow(ctx) {
			own := ownPart(status)
			if (err != nil || !reflect.DeepEqual(own, last)) && !yield(own, err) {
				return
			}
			last = own
		}
	}
}

func ownPart(status deck.Status) deck.Status {
	own := deck.Status{Version: status.Version}
	for _, s := range status.Sessions {
		if s.Host == session.Local {
			s.PID, s.TmuxSocket = 0, ""
			own.Sessions = append(own.Sessions, s)
		}
	}
	own.Alerts = slices.DeleteFunc(status.Alerts, func(a session.Alert) bool { return own.Find(a.Session) == nil })
	return own
}

func (outward) Frames(context.Context) iter.Seq2[deck.View, error] {
	return func(yield func(deck.View, error) bool) { yield(deck.View{}, errNotOverLink) }
}

func (outward) Press(context.Context, deck.Edge) error { return errNotOverLink }
