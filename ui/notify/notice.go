package notify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// event is what one session has to tell the person.
type event struct {
	session  string
	state    session.State // Running for an agent that has gone quiet
	since    time.Time
	ring     time.Time
	headline string
	detail   string
	// atLimit is set for a stop at a limit, and offersContinue if its sessions can be continued at the reset.
	atLimit, offersContinue bool
}

func (e event) same(other event) bool {
	return e.state == other.state && (e.since.Equal(other.since) || !e.ring.IsZero() && e.ring.Equal(other.ring))
}

// canWait reports whether the event is held for the summary while the person is away. A limit keeps its own notification, with its offer.
func (e event) canWait() bool {
	return e.state == session.Done || e.state == session.Error && !e.atLimit
}

// eventsOf returns, by session id, the events whose cause still stands.
func eventsOf(s *session.Snapshot) map[string]event {
	events := map[string]event{}
	for _, n := range attention.Notices(s) {
		if !s.Find(n.Session).Muted && n.ToldBy == "" {
			events[n.Session] = eventOf(s, n)
		}
	}
	return events
}

func eventOf(s *session.Snapshot, n attention.Notice) event {
	agent := s.Find(n.Session)
	e := event{session: agent.ID, state: n.Kind, since: n.Since, ring: n.Ring, detail: describe(agent)}
	e.headline = agent.ID + " " + agent.Headline(n.Kind)
	if agent.StoppedAtLimit() {
		e.headline = s.News(agent, n.Kind, zone.Now())
		e.atLimit = true
		e.offersContinue = s.LimitStopOf(agent.ID).OffersContinue()
	}
	if s.Demo {
		e.headline += " (demo)"
	}
	return e
}

// describe gives the title, folder and tool.
func describe(agent *session.Session) string {
	parts := []string{agent.Title, deck.Folder(agent.Dir), agent.Activity}
	return strings.Join(slices.DeleteFunc(slices.Compact(parts), func(p string) bool { return p == "" }), " · ")
}

// notice is one notification, of one event or of a burst.
type notice struct {
	// slot is the same for a notification and for those that take its place.
	slot int
	// session is the most urgent one, which a click goes to.
	session       string
	state         session.State
	summary, body string
	sound         bool
	// offersContinue adds a button that continues the sessions at their limit's reset, where a desktop has buttons.
	offersContinue bool
	// revision is set if it holds no news, and may only reword a notification that still shows.
	revision bool
}

// maxListed is how many sessions a burst's notification names.
const maxListed = 5

// notice words the banner's events.
func (b *banner) notice() notice {
	events := slices.SortedFunc(slices.Values(b.events), func(a, b event) int {
		return cmp.Or(cmp.Compare(b.state, a.state), a.since.Compare(b.since), cmp.Compare(a.session, b.session))
	})
	first := events[0]
	n := notice{slot: b.shown.slot, session: first.session, state: first.state, summary: first.headline, body: first.detail}
	if first.offersContinue {
		n.offersContinue = true
		n.body = strings.TrimPrefix(n.body+"\nTo continue at the reset: agentdeck continue "+first.session+" --at-reset", "\n")
	}
	if len(events) == 1 {
		return n
	}
	var lines []string
	for _, e := range events[:min(len(events), maxListed)] {
		lines = append(lines, strings.TrimSuffix(e.headline+": "+e.detail, ": "))
	}
	n.body = strings.Join(lines, "\n")
	n.summary = countEvents(events)
	if b.kind == summaryBanner {
		n.summary = "While you were away: " + n.summary
	}
	return n
}

// countEvents is as in "2 agents need you, 1 failed, 3 finished". Only a blocked agent needs the person.
func countEvents(events []event) string {
	kinds := []struct {
		states    session.StateSet
		one, many string
	}{
		{states: session.Blocked, one: "needs you", many: "need you"},
		{states: session.SetOf(session.Error), one: "failed", many: "failed"},
		{states: session.SetOf(session.Done), one: "finished", many: "finished"},
		{states: session.SetOf(session.Running), one: "has gone quiet", many: "have gone quiet"},
	}
	var parts []string
	for _, kind := range kinds {
		count := 0
		for _, e := range events {
			if kind.states.Has(e.state) {
				count++
			}
		}
		noun, verb := "agents ", kind.many
		if count == 1 {
			noun, verb = "agent ", kind.one
		}
		if len(parts) > 0 {
			noun = ""
		}
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s%s", count, noun, verb))
		}
	}
	return strings.Join(parts, ", ")
}
