package history

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/core/session"
)

// Usage is what a conversation spent at some time from From to To, and the turns that it ended then.
// The two times are equal where AgentDeck saw it happen. From is zero if nothing bounds it.
type Usage struct {
	From, To time.Time
	Turns    int
	Numbers
	// Lacks names the figures that the CLI did not give for it.
	Lacks Figures
}

// Mark is how much of a conversation has been counted. Its numbers only rise, so a transcript that is
// read again, in whatever process or run, adds nothing. The zero value has counted nothing. It is stored as JSON.
type Mark struct {
	Numbers
	// Seen is the last moment at which the conversation was watched.
	Seen time.Time `json:"seen"`
	// Missing has, for each figure that the CLI has stopped giving, when it stopped.
	Missing [len(figureNames)]time.Time `json:"missing,omitzero"`
	// TurnEnd is the end of the last turn that was counted.
	TurnEnd time.Time `json:"turn_end,omitzero"`
}

// Progress is what a reading adds to a [Mark].
type Progress struct {
	Usage []Usage
	// Settled names the figures that earlier usage lacked, and that are now counted for it too.
	Settled Figures
}

// Advance counts what is new in a reading taken at now. watched is set if the conversation has been watched since the last one.
func (m *Mark) Advance(r Reading, now time.Time, watched bool) Progress {
	if watched {
		m.Seen = now
	}
	var p Progress
	lacks := allFigures
	until := notAfter(cmp.Or(r.Recorded, now), now)
	for i := range m.Missing {
		figure := Figures(1) << i
		missing := &m.Missing[i]
		if !r.Known.Has(figure) {
			if m.Known.Has(figure) && missing.IsZero() {
				*missing = m.Seen
			}
			continue
		}
		from := cmp.Or(*missing, m.Seen)
		late := !missing.IsZero()
		if !m.Known.Has(figure) {
			from = r.Since
			late = true
		}
		*missing = time.Time{}
		if m.cannotCount(figure, &r) {
			m.raise(figure, &r.Numbers, new(Numbers))
			continue
		}
		lacks &^= figure
		if late {
			p.Settled |= figure
		}
		usage := p.between(notAfter(from, until), until)
		m.raise(figure, &r.Numbers, &usage.Numbers)
	}
	newTurn := m.countTurn(&r, now)
	if newTurn {
		ended := notAfter(r.TurnEnd, now)
		p.between(ended, ended).Turns++
	}
	p.finish(lacks, r.Known)
	m.Seen = now
	return p
}

// cannotCount reports whether a figure says nothing of what was spent: it has fallen, as when
// a CLI that was killed starts its count again, or it is the first word on a cost that is shared.
func (m *Mark) cannotCount(figure Figures, r *Reading) bool {
	shared := figure == Cost && r.SharedCost && !m.Known.Has(Cost)
	return shared || m.exceeds(figure, &r.Numbers)
}

// countTurn notes the turn that the reading ends, and reports whether that was not counted yet.
// A turn that is retried, or whose subagent ends after it, moves its end but keeps its start.
func (m *Mark) countTurn(r *Reading, now time.Time) bool {
	if r.TurnEnd.IsZero() {
		return false
	}
	start := cmp.Or(r.TurnStart, r.TurnEnd)
	next := r.TurnEnd.After(m.TurnEnd) && !start.Before(m.TurnEnd)
	clockSetBack := session.Ahead(m.TurnEnd, now) && !session.Ahead(r.TurnEnd, now)
	if !next && !clockSetBack {
		return false
	}
	m.TurnEnd = r.TurnEnd
	return true
}

// between returns the usage with the given times, which it adds if there is none.
func (p *Progress) between(from, to time.Time) *Usage {
	i := slices.IndexFunc(p.Usage, func(u Usage) bool { return u.From.Equal(from) && u.To.Equal(to) })
	if i < 0 {
		i = len(p.Usage)
		p.Usage = append(p.Usage, Usage{From: from, To: to})
	}
	return &p.Usage[i]
}

// finish drops the usage that is empty, and says of the rest what is known.
func (p *Progress) finish(lacks, given Figures) {
	const lines = LinesAdded | LinesRemoved
	p.Usage = slices.DeleteFunc(p.Usage, func(u Usage) bool { return u.Known == 0 && u.Turns == 0 })
	for i := range p.Usage {
		u := &p.Usage[i]
		u.Lacks = lacks
		if u.Known.Has(lines) { // an edit that only adds is known to remove nothing
			u.Known |= given & lines
		}
	}
}

func notAfter(t, limit time.Time) time.Time {
	if t.After(limit) {
		return limit
	}
	return t
}

func notBefore(t, limit time.Time) time.Time {
	if t.Before(limit) {
		return limit
	}
	return t
}
