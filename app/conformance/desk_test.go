package conformance

import (
	"fmt"
	"slices"
	"strings"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// desk is a person who works the controls on one agent.
type desk struct {
	*stage
	providertest.Terminal
	id string
}

// sitAt returns the desk of an agent, once that is listed at rest.
func (s *stage) sitAt(term providertest.Terminal) *desk {
	if s.deck == nil {
		s.watch()
	}
	s.agents = append(s.agents, &agent{Terminal: term, stage: s})
	d := &desk{stage: s, Terminal: term}
	d.id = d.until("at rest", func(x *session.Session) bool { return session.AtRest.Has(x.State) }).ID
	return d
}

func (d *desk) find(st *deck.Status) *session.Session { return (&agent{Terminal: d.Terminal}).in(st) }

// until waits for the agent's session to be as wanted, and returns it.
func (d *desk) until(what string, wanted func(*session.Session) bool) (got *session.Session) {
	d.await(func(st *deck.Status) string {
		if got = d.find(st); got == nil || !wanted(got) {
			return fmt.Sprintf("want pid %d %s, got %+v", d.PID, what, got)
		}
		return ""
	})
	return got
}

func (d *desk) is(state session.State) {
	d.until(state.String(), func(x *session.Session) bool { return x.State == state })
}

// holds waits for the status to count so many queued and unconfirmed prompts.
func (d *desk) holds(want session.Outbox) {
	d.until(fmt.Sprintf("with %+v", want), func(x *session.Session) bool { return x.Outbox == want })
}

func (d *desk) gone() {
	d.await(func(st *deck.Status) string {
		if d.find(st) != nil {
			return d.id + " is still listed"
		}
		return ""
	})
	d.agents = slices.DeleteFunc(d.agents, func(a *agent) bool { return a.PID == d.PID })
}

// try runs a command on the session, with the given input, and returns what it printed.
func (d *desk) try(stdin, command string, args ...string) (out string, ok bool) {
	cmd := d.rig.Command(d.rig.Program, append([]string{command, d.id}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	printed, err := cmd.CombinedOutput()
	return string(printed), err == nil
}

// says wants a command to succeed, and print the given words.
func (d *desk) says(words, command string, args ...string) {
	if out, ok := d.try("", command, args...); !ok || !strings.Contains(out, words) {
		d.fail("%s printed %q, want success and %q", command, out, words)
	}
}

// refuses wants a command to fail, and print the given words.
func (d *desk) refuses(words, command string, args ...string) {
	if out, ok := d.try("", command, args...); ok || !strings.Contains(out, words) {
		d.fail("%s printed %q, want failure and %q", command, out, words)
	}
}
