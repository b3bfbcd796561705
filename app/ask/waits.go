package ask

import (
	"slices"
	"strings"
	"sync"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// maxWaits keeps asks from taking all of the control socket's connections.
const maxWaits = 32

// waits knows who waits for whose answer.
type waits struct {
	mu   sync.Mutex
	open []*wait
}

// wait is one ask: the caller by waits for the answer of the session on.
type wait struct {
	by session.Caller
	on string
}

// add records an ask until remove is called, unless it would close a cycle, in which all would wait for ever.
func (w *waits) add(by session.Caller, on string) (remove func(), _ error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if by.Session == on {
		return nil, message.New("ask_self", "{cause}: {session} is yourself", errCycle, on)
	}
	if chain := w.chain(on, by); chain != nil {
		link := " waits for "
		if unidentified(by) || slices.ContainsFunc(w.open, func(o *wait) bool { return unidentified(o.by) }) {
			link = " may wait for "
		}
		return nil, message.New("ask_chain", "{cause}: {chain}; answer first, or send mail", errCycle, strings.Join(chain, link))
	}
	if len(w.open) >= maxWaits {
		return nil, message.New("too_many_asks", "the limit of {count} waiting questions has been reached; try again later", maxWaits)
	}
	own := &wait{by: by, on: on}
	w.open = append(w.open, own)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.open = slices.DeleteFunc(w.open, func(other *wait) bool { return other == own })
	}, nil
}

// chain returns the shortest list of sessions by which the session from waits for the caller, or nil if it does not.
func (w *waits) chain(from string, to session.Caller) []string {
	seen := map[string]bool{from: true}
	queue := [][]string{{from}}
	for len(queue) > 0 {
		path := queue[0]
		queue = queue[1:]
		last := path[len(path)-1]
		for _, next := range w.open {
			if seen[next.on] || !mayBe(next.by, last) {
				continue
			}
			longer := append(slices.Clone(path), next.on)
			if mayBe(to, next.on) {
				return longer
			}
			seen[next.on] = true
			queue = append(queue, longer)
		}
	}
	return nil
}

// mayBe reports whether the caller can be the session id. An unidentified agent can be any session, and the person none.
func mayBe(c session.Caller, id string) bool { return c.Session == id || unidentified(c) }

func unidentified(c session.Caller) bool { return !c.Person && c.Session == "" }
