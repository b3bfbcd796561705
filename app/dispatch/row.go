package dispatch

import (
	"context"
	"encoding/json"

	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// row is all that is decided about one operation.
type row struct {
	does handler

	// grant is what an agent must hold. Without one, the operation is for the person alone.
	grant session.Grants
	// to says what it does, to follow "may not" in a refusal.
	to string
	// unless, if set, returns what the parameters ask for that only the person may, or "".
	unless func(params json.RawMessage) (to string, err error)

	// lock is what an intent waits for before it begins.
	lock lock
	// waits is set for a method that may take long. The connection's other requests then pass it, and its caller can cancel it.
	waits bool
	// link is set if another machine may ask for it.
	link bool
	// connect is set if agentdeck connect, which has no agents of its own, carries it out too.
	connect bool
	// inDemo, if set, is how the demo refuses it.
	inDemo error
}

// lock says which other intents an intent waits for.
type lock int

const (
	// One that changes only the coordinator's state needs none.
	_ lock = iota
	// sessionLock has it wait its turn among all that act on the same agent.
	sessionLock
	// operationLock has it wait only for the same operation on the same target, so that a slow launch or host holds up nothing else.
	operationLock
)

// handler names an operation and carries it out. It has the fields of either an intent or a method.
type handler struct {
	intent   session.Op
	doIntent intentFunc

	method protocol.Op
	// bind is nil for a request that the server answers itself.
	bind func(*Dispatcher) server.Handler
}

// intentFunc carries out an intent on this machine. The session is its target as it is now, or nil if it has none.
type intentFunc func(*Dispatcher, context.Context, session.Intent, *session.Session) (session.Result, error)

// intent is an operation that buttons and menus can ask for too. On the wire it is the parameter of [protocol.Do].
func intent(op session.Op, f intentFunc) handler { return handler{intent: op, doIntent: f} }

// onAgent is an [intent] that needs a session. A delegated task has no terminal, so its runner takes the place of f.
func onAgent(op session.Op, f intentFunc) handler {
	return intent(op, func(d *Dispatcher, ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
		switch {
		case s == nil:
			return session.Result{}, notAnOperation(in.Op)
		case s.Task != "" && !d.isDemo():
			return d.Tasks.Control(ctx, in.Op, s)
		}
		return f(d, ctx, in, s)
	})
}

func method[P, V any](m protocol.Method[P, V], f func(*Dispatcher, context.Context, P) (V, error)) handler {
	bind := func(d *Dispatcher) server.Handler {
		return server.Handle(m, func(ctx context.Context, params P) (V, error) { return f(d, ctx, params) })
	}
	return handler{method: m.Op, bind: bind}
}

func byServer(op protocol.Op) handler { return handler{method: op} }

// index finds the rows of the [table].
type index struct {
	intents map[session.Op]row
	methods map[protocol.Op]row
}

func newIndex() index {
	x := index{intents: map[session.Op]row{}, methods: map[protocol.Op]row{}}
	for _, r := range table() {
		if r.does.intent != "" {
			x.intents[r.does.intent] = r
		} else {
			x.methods[r.does.method] = r
		}
	}
	return x
}

// AllowedOverLink reports whether another machine may ask for an intent.
func AllowedOverLink(op session.Op) bool { return newIndex().intents[op].link }

// LinkMethods lists the methods that another machine may ask for.
func LinkMethods() []protocol.Op {
	var ops []protocol.Op
	for op, r := range newIndex().methods {
		if r.link {
			ops = append(ops, op)
		}
	}
	return ops
}
