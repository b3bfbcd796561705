package remote

import (
	"context"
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
	"agentdeck/app/dispatch"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/app/server"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// startWithin is how long a coordinator that the link starts has to open its socket.
const startWithin = 20 * time.Second

var (
	errNotOverLink = message.New("not_over_link", "that cannot be asked over a link")
	errTooLate     = message.New("arrived_too_late", "the command arrived too late, and was dropped")
)

// Serve is the far end of a link, until its input or ctx ends. If no coordinator
// runs, it runs this program with the arguments in start, and leaves that running.
func Serve(ctx context.Context, p paths.Paths, start []string, in io.Reader, out io.WriteCloser) error {
	conn, err := connectOrStart(ctx, p.Control(), start)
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
	pager := &historyPager{local: local}
	allowed := append(dispatch.LinkMethods(), protocol.OpStatus, protocol.OpCancel, heartbeat.Op, doInTime.Op)
	server.New(server.Only(allowed...), linkDeck{conn: conn},
		server.Await(readHistory, pager.page),
		server.Await(protocol.ClearHistory, func(ctx context.Context, host string) (protocol.None, error) {
			if host != "" {
				return protocol.None{}, errNotOverLink
			}
			return protocol.ClearHistory.Call(ctx, local, "")
		}),
		server.Await(heartbeat, func(ctx context.Context, _ protocol.None) (time.Time, error) {
			abandoned.Reset(config.MaxTimeout)
			_, err := client.Status(ctx, conn) // a frozen coordinator is as bad as a frozen link
			return time.Now(), err
		}),
		server.Await(doInTime, func(ctx context.Context, sent timedIntent) (protocol.Result, error) {
			result, err := doForLink(ctx, local, sent)
			return protocol.ResultOf(result), err
		}),
		server.Await(protocol.LinkPeek, func(ctx context.Context, p protocol.RemotePeek) (session.Peek, error) {
			return protocol.LinkPeek.Call(ctx, local, p)
		}),
		server.Await(answerInTime, func(ctx context.Context, sent timedAnswer) (session.Option, error) {
			return answerForLink(ctx, local, sent)
		}),
	).ServeStream(ctx, stream{Reader: in, WriteCloser: out})
	return nil
}

// doForLink has this machine's coordinator carry out what another machine asks for, if a link may ask for that.
func doForLink(ctx context.Context, d deck.Deck, sent timedIntent) (session.Result, error) {
	in, err := sent.Intent.Domain()
	if err != nil {
		return session.Result{}, err
	}
	_, targetHost := session.SplitID(in.Target)
	goesFurther := targetHost != "" || in.Launch.Host != ""
	cyclesFocus := in.Op == session.OpFocus && in.Target == ""
	if !dispatch.AllowedOverLink(in.Op) || goesFurther || cyclesFocus {
		return session.Result{}, errNotOverLink
	}
	if time.Now().After(sent.Until) {
		return session.Result{}, errTooLate
	}
	var dir config.Path
	if err := dir.UnmarshalText([]byte(in.Launch.Dir)); err == nil {
		in.Launch.Dir = dir.Name // ~ is this host's home
	}
	in.Afar = true
	return d.Do(ctx, in)
}

func answerForLink(ctx context.Context, local protocol.Caller, sent timedAnswer) (session.Option, error) {
	if time.Now().After(sent.Until) {
		return session.Option{}, errTooLate
	}
	return protocol.LinkAnswer.Call(ctx, local, sent.RemoteAnswer)
}

// connectOrStart connects to the coordinator. If none runs, it first starts this program with the given arguments.
func connectOrStart(ctx context.Context, socket paths.Endpoint, start []string) (*client.Conn, error) {
	conn, err := socket.Dial(ctx)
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
		return nil, message.New("coordinator_not_started", "cannot start the coordinator: {cause}", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startWithin)
	defer cancel()
	go func() {
		_ = daemon.Wait() // only that it ended matters
		cancel()
	}()
	for wake.Sleep(ctx, 10*time.Millisecond) == nil {
		if conn, err := socket.Dial(ctx); err == nil {
			return client.NewConn(conn), nil
		}
	}
	return nil, message.New("host_coordinator_fails", "the coordinator does not start; to see why, run there: agentdeck daemon")
}

// linkDeck is the deck as another machine may see it: this host's own sessions and alerts, and no more.
type linkDeck struct{ conn *client.Conn }

func (d linkDeck) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return func(yield func(deck.Status, error) bool) {
		var last deck.Status
		for status, err := range d.conn.Follow(ctx) {
			own := localSessions(status)
			if err == nil && reflect.DeepEqual(own, last) {
				continue
			}
			if !yield(own, err) {
				return
			}
			last = own
		}
	}
}

func localSessions(status deck.Status) deck.Status {
	own := deck.Status{Version: status.Version}
	for _, s := range status.Sessions {
		if s.Host == session.Local {
			s.PID = 0
			s.TmuxSocket = ""
			own.Sessions = append(own.Sessions, s)
		}
	}
	own.Alerts = slices.DeleteFunc(status.Alerts, func(a session.Alert) bool { return own.Find(a.Session) == nil })
	return own
}

func (linkDeck) Frames(context.Context) iter.Seq2[deck.View, error] {
	return func(yield func(deck.View, error) bool) { yield(deck.View{}, errNotOverLink) }
}

func (linkDeck) Press(context.Context, deck.Edge) error { return errNotOverLink }
