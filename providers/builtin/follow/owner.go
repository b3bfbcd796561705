package follow

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/providers/provider"
)

// peer is a process as the others in its folder see it.
type peer struct {
	started time.Time
	own     string
	// busy is set in a turn, when it cannot move to another conversation.
	busy bool
	// excluded names the conversations that grew while it was silent.
	excluded provider.Exclusions
}

// Owner works out which of a folder's conversations a process shows, where the CLI's files name no process.
// A conversation that grows belongs to the only process that was not silent meanwhile, and not busy with another.
type Owner struct {
	peer
	process *Process
	author  provider.Authorship

	// judged holds the size of each conversation when its writer was last decided. It is nil before the first look.
	judged map[string]int64
	// previous is what own replaced.
	previous string
	// guessedAt is when own was last written, if it was picked only because no other process was known.
	guessedAt time.Time
	// named is set if own is known by more than its writer, and so is never taken back.
	named bool
}

// NewOwner starts from the conversation that AgentDeck last saw the agent show, or resumed it on.
func NewOwner(p *Process) *Owner {
	known := cmp.Or(p.Recalled, p.Env[provider.ResumedVariable])
	return &Owner{
		peer: peer{started: p.Started, own: known}, named: known != "", process: p,
		author: provider.Authorship{Written: provider.WrittenBy(p.Key), Active: p.Active},
	}
}

// Name takes the CLI's own word on which conversation the process has moved to.
func (o *Owner) Name(id string) {
	o.adopt(id)
	o.named = true
}

// Locate is [Source.Locate]. list returns, by id, the conversations of the agent's
// folder that have been written since it started. Where the answer is in doubt, there is none.
func (o *Owner) Locate(list func() map[string]provider.FileState, busy bool, now time.Time) ([]Held, provider.Wait) {
	var states map[string]provider.FileState
	recheck := o.author.ObserveFiles(func() map[string]provider.FileState {
		states = list()
		return states
	}, now)
	o.excluded = o.author.Exclusions()
	o.busy = busy
	others := o.share()
	if o.judged == nil {
		o.guess(states)
	}
	o.takeBack(others)
	inDoubt := false
	for id, state := range states {
		if state.Size == o.judged[id] {
			continue
		}
		switch o.judge(id, state, others) {
		case decided:
			o.judged[id] = state.Size
		case contested:
			inDoubt = true
		case tooEarly:
		}
	}
	o.share()
	wait := provider.Wait{Deadline: recheck, Signal: o.process.changed, Redrawn: o.process.Redrawn}
	if o.own == "" || inDoubt {
		return nil, wait
	}
	return []Held{{ID: o.own, Since: o.started}}, wait
}

func (o *Owner) share() []peer {
	p := o.process
	return p.peers.Share(p.changed, p.Home, p.Dir, o.peer)
}

// guess takes the newest conversation at the first look, when no writer has been seen.
func (o *Owner) guess(states map[string]provider.FileState) {
	o.judged = map[string]int64{}
	known := o.own != ""
	for id, state := range states {
		o.judged[id] = state.Size
		if !known && state.Modified.After(o.guessedAt) {
			o.own = id
			o.guessedAt = state.Modified
		}
	}
}

// takeBack gives up a conversation that has turned out to be another's, or that was guessed and may be.
func (o *Owner) takeBack(others []peer) {
	rival := func(p peer) bool { return p.started.Before(o.guessedAt) }
	if !o.named && o.author.Foreign(o.own) || slices.ContainsFunc(others, rival) {
		o.own = o.previous
		o.previous = ""
		o.guessedAt = time.Time{}
	}
}

type ruling int

const (
	decided ruling = iota
	tooEarly
	contested
)

// judge decides whether a conversation's latest growth shows that the process has moved to it.
func (o *Owner) judge(id string, state provider.FileState, others []peer) ruling {
	writer := o.author.Of(id)
	switch {
	case writer == provider.Pending:
		return tooEarly
	case writer == provider.RuledOut, o.author.Foreign(id):
		return decided
	case id == o.own:
		o.guessedAt = time.Time{}
		return decided
	}
	others = slices.DeleteFunc(slices.Clone(others), func(p peer) bool { return p.excluded.Covers(id) || p.started.After(state.Modified) })
	if o.busy || slices.ContainsFunc(others, func(p peer) bool { return p.own == id }) {
		return decided
	}
	// Of two that were not silent, one that has no conversation yet is far likelier to have begun it.
	fresh := func(p peer) bool { return p.own == "" }
	free := func(p peer) bool { return !p.busy }
	switch hasFresh := slices.ContainsFunc(others, fresh); {
	case o.own != "" && hasFresh:
		return tooEarly
	case hasFresh, o.own != "" && slices.ContainsFunc(others, free):
		return contested
	}
	o.adopt(id)
	return decided
}

func (o *Owner) adopt(id string) {
	if id != o.own {
		o.previous = o.own
	}
	o.own = id
	o.guessedAt = time.Time{}
	o.named = false
}
