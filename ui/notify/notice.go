package notify

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/language"
	"agentdeck/core/session"
	"agentdeck/ui/words"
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
	language language.Language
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
	e.language = language.Of(s.Prefs)
	e.headline = e.language.Error(s.NewsOf(agent, n.Kind, zone.Now()))
	if agent.StoppedAtLimit() {
		e.atLimit = true
		e.offersContinue = s.LimitStopOf(agent.ID).OffersContinue()
	}
	if s.Demo {
		e.headline = e.language.Tr("{news} (demo)", e.headline)
	}
	return e
}

// describe gives the title, folder and tool.
func describe(agent *session.Session) string {
	parts := []string{agent.Title, deck.Folder(agent.Dir), agent.Activity}
	return words.Join(slices.Compact(parts)...)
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
	// language is that of its buttons.
	language language.Language
	// offersContinue adds a button that continues the sessions at their limit's reset, where a desktop has buttons.
	offersContinue bool
	// revision is set if it holds no news, and may only reword a notification that still shows.
	revision bool
}

// maxListed is how many sessions a burst's notification names.
const maxListed = 5

// notice words the banner's events.
func (b *banner) notice() notice {
	events := slices.SortedFunc(slices.Values(b.events), func(x, y event) int {
		return cmp.Or(cmp.Compare(y.state, x.state), x.since.Compare(y.since), cmp.Compare(x.session, y.session))
	})
	first := events[0]
	l := first.language
	n := notice{slot: b.shown.slot, language: l, session: first.session, state: first.state, summary: first.headline, body: first.detail}
	if first.offersContinue {
		n.offersContinue = true
		n.body = strings.TrimPrefix(n.body+"\n"+l.Tr("To continue at the reset: agentdeck continue {session} --at-reset", first.session), "\n")
	}
	if len(events) == 1 {
		return n
	}
	var lines []string
	for _, e := range events[:min(len(events), maxListed)] {
		lines = append(lines, strings.TrimSuffix(e.headline+": "+e.detail, ": "))
	}
	n.body = strings.Join(lines, "\n")
	n.summary = countEvents(l, events)
	if b.kind == summaryBanner {
		n.summary = l.Tr("While you were away: {news}", n.summary)
	}
	return n
}

// countEvents is as in "2 agents need you, 1 failed, 3 finished". Only a blocked agent needs the person.
func countEvents(l language.Language, events []event) string {
	kinds := []struct {
		states    session.StateSet
		one, many string
	}{
		{states: session.Blocked, one: l.Tr("needs you"), many: l.Tr("need you")},
		{states: session.SetOf(session.Error), one: l.Tr("failed"), many: l.Tr("failed")},
		{states: session.SetOf(session.Done), one: l.Tr("finished"), many: l.Tr("finished")},
		{states: session.SetOf(session.Running), one: l.Tr("has gone quiet"), many: l.Tr("have gone quiet")},
	}
	var parts []string
	for _, kind := range kinds {
		count := 0
		for _, e := range events {
			if kind.states.Has(e.state) {
				count++
			}
		}
		verb := kind.many
		if count == 1 {
			verb = kind.one
		}
		switch {
		case count == 0:
		case len(parts) > 0:
			parts = append(parts, l.Tr("{count} {verb}", count, verb))
		case count == 1:
			parts = append(parts, l.Tr("1 agent {verb}", verb))
		default:
			parts = append(parts, l.Tr("{count} agents {verb}", count, verb))
		}
	}
	return strings.Join(parts, ", ")
}
