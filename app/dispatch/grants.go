package dispatch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"agentdeck/app/config"
	"agentdeck/app/server"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// What a row can ask of a caller.
const (
	read     = session.GrantRead
	write    = session.GrantWrite
	start    = session.GrantFan
	respond  = session.GrantRespond
	admin    = session.GrantAdmin
	delegate = session.GrantDelegate

	// personOnly is zero, so that a row which names no grant is closed to agents.
	personOnly session.Grants = 0
	anyone                    = session.AllGrants + 1
)

// startAuto is for the person alone, since an agent that is told to confirm AUTO would do so.
const startAuto = "start AUTO"

type callerKey struct{}

// CallerOf says who made the request being answered. That is worked out when it is first
// asked, so ask before the caller can have gone. Without a request, it is an agent with no grant.
//
// An agent cannot pass on more than it has. So a handler that starts a process ends its environment
// with the caller's Limit, and one that starts a session uses the caller's Bound.
func CallerOf(ctx context.Context) session.Caller {
	if caller, ok := ctx.Value(callerKey{}).(func() session.Caller); ok {
		return caller()
	}
	return session.Caller{}
}

// Policy is the control socket's. It holds each request to the grants of its caller, whom identify names.
// An intent for another host is checked here too, since only here is its caller known.
func Policy(identify func(pid int) session.Caller) server.Policy {
	rows := newIndex()
	return func(ctx context.Context, req protocol.Request) (context.Context, error) {
		caller := sync.OnceValue(func() session.Caller { return identify(server.PeerPID(ctx)) })
		return context.WithValue(ctx, callerKey{}, caller), rows.permit(req, caller)
	}
}

// Permit is the check of [Policy], for a command that does m's work itself while no coordinator runs.
func Permit[P, V any](m protocol.Method[P, V], c session.Caller, params P) error {
	req, err := m.Request(params)
	if err != nil {
		return err
	}
	return newIndex().permit(req, func() session.Caller { return c })
}

// permit refuses a request that its caller may not make. It asks who that is only if it matters.
func (x index) permit(req protocol.Request, caller func() session.Caller) error {
	n, err := x.needOf(req)
	if err != nil || n.grant == anyone {
		return err
	}
	return n.check(caller())
}

// need is what a request asks of its caller, and what it does.
type need struct {
	grant session.Grants
	to    string
}

func (x index) needOf(req protocol.Request) (need, error) {
	if req.Op == protocol.Do.Op {
		in, err := protocol.Do.Decode(req.Params)
		return x.needOfIntent(in), err
	}
	r, known := x.methods[req.Op]
	if !known {
		return needOfUnknown(string(req.Op)), nil
	}
	if r.unless != nil {
		to, err := r.unless(req.Params)
		if err != nil || to != "" {
			return need{grant: personOnly, to: to}, err
		}
	}
	return need{grant: r.grant, to: r.to}, nil
}

func (x index) needOfIntent(in protocol.Intent) need {
	r, known := x.intents[in.Op]
	switch {
	case in.Launch.Mode == session.Auto:
		return need{grant: personOnly, to: startAuto}
	case !known:
		return needOfUnknown(string(in.Op))
	}
	return need{grant: r.grant, to: r.to}
}

func needOfUnknown(op string) need { return need{grant: personOnly, to: fmt.Sprintf("ask for %q", op)} }

func (n need) check(c session.Caller) error {
	lacks := n.grant &^ c.Grants
	var refusal error
	switch {
	case c.Person:
		return nil
	case n.grant == personOnly:
		refusal = message.New("person_only", "only the person may {action}, and this runs under {caller}; use a terminal of your own", n.to, c)
	case lacks == 0:
		return nil
	case lacks&c.Withheld != 0:
		refusal = message.New("grant_withheld",
			"{caller} may not {action} without the grant {grant:q}; whoever started it lacked that, so the person would have to start it anew",
			c, n.to, lacks)
	default:
		refusal = message.New("grant_missing",
			"{caller} may not {action} without the grant {grant:q}; the person can add it to {starter} under [grants] in the config, and run agentdeck config apply",
			c, n.to, lacks, cmp.Or(c.Starter, config.EveryAgent))
	}
	return protocol.DeniedError{Reason: refusal}
}

// The functions below are for a row's unless. Each decodes the parameters just as the handler will.

func autoTask(params json.RawMessage) (string, error) {
	spec, err := protocol.TaskStart.Decode(params)
	return ifAuto(spec.Mode), err
}

func autoFan(params json.RawMessage) (string, error) {
	plan, err := protocol.FanOpen.Decode(params)
	return ifAuto(plan.Mode), err
}

func autoAttempt(params json.RawMessage) (string, error) {
	attempt, err := protocol.FanStart.Decode(params)
	return ifAuto(attempt.Mode), err
}

func ifAuto(mode session.Mode) string {
	if mode == session.Auto {
		return startAuto
	}
	return ""
}

func approves(params json.RawMessage) (string, error) {
	approval, err := protocol.Review.Decode(params)
	if approval.Approves() {
		return "apply the config", err
	}
	return "", err
}
