// Package turn is the one model of a turn. A provider reports what its CLI did to a [Log], and a [Judge]
// decides from that what state the conversation is in. [WhyWait] decides when a queued prompt may be sent.
//
// A turn is done when the model has finished and nothing more will happen without the person.
// The person's own shell command and a compaction do not change the outcome: while one runs the
// conversation is running, and afterwards it is as it was, with the same time, and so with no new alert.
package turn

import (
	"time"

	"agentdeck/core/session"
)

// Kind is what began a turn.
type Kind uint8

// The kinds of turn.
const (
	// Prompt is a turn that the person asked the model for.
	Prompt Kind = iota
	// Automatic is one that the CLI gave the model by itself, as when background work has ended.
	Automatic
	// Notice is a message that the CLI put into the conversation. It is a turn only if the model is asked to answer it.
	Notice
	// Shell is a command that the person ran through the CLI.
	Shell
	// Compaction is a summing up of the conversation between two turns of the model.
	Compaction
)

// changesState reports whether the end of such a turn changes the conversation's state. Only the model's own turns do.
func (k Kind) changesState() bool { return k == Prompt || k == Automatic }

// Outcome is how a turn ended.
type Outcome uint8

// The outcomes.
const (
	// Finished means that the model said all that it had to.
	Finished Outcome = iota + 1
	// Asked is Finished, with a question that the person has yet to answer.
	Asked
	// Failed means that the CLI gave up after an error.
	Failed
	// Interrupted means that the person stopped it, or refused a tool and so ended it.
	Interrupted
)

// Turn is one stretch of work.
type Turn struct {
	Kind Kind
	// Outcome is zero while the turn is open.
	Outcome    Outcome
	Start, End time.Time
	// Failure is why it failed, if it did and the CLI tells.
	Failure session.Reason
	// retrying is set from a failed request that the CLI will try again, until the model answers.
	retrying bool

	// replied is when the model gave its reply. It is zero again once more work follows.
	replied time.Time
}

// Log folds the facts of one conversation, in the order in which they happened. Its zero value has had no turn.
type Log struct {
	latest Turn // of any kind
	// lastModelTurn is the latest turn that has ended and changed the conversation's state.
	lastModelTurn Turn
	begun         bool
	// last is the time of the newest fact.
	last time.Time
	// followUpWait is how long after the latest turn's end the CLI may begin one that it has lined up.
	followUpWait time.Duration
	// copied is when the facts so far were copied or rewound, which made them history.
	copied time.Time
}

// Latest returns the latest turn of any kind, or the zero turn.
func (l *Log) Latest() Turn { return l.latest }

// Begun reports whether there has been a turn.
func (l *Log) Begun() bool { return l.begun }

// Open reports whether a turn is under way.
func (l *Log) Open() bool { return l.begun && l.latest.Outcome == 0 }

// Last returns the time of the newest fact.
func (l *Log) Last() time.Time { return l.last }

// Begin notes the start of a turn. Within an open turn of the model, a compaction or the like is only a part of that turn.
func (l *Log) Begin(kind Kind, at time.Time) {
	if !kind.changesState() && l.Open() && l.latest.Kind.changesState() {
		l.last = at
		return
	}
	l.latest = Turn{Kind: kind, Start: at}
	l.begun = true
	l.last = at
	l.followUpWait = 0
}

// Reclassify corrects the open turn's kind, for a CLI that tells it only later.
func (l *Log) Reclassify(kind Kind) {
	if l.Open() {
		l.latest.Kind = kind
	}
}

// Work notes that the model, or an agent that it waits for, is at work. If no turn is open, the CLI has begun one.
func (l *Log) Work(at time.Time) {
	if !l.Open() {
		l.Begin(Automatic, at)
	}
	if !l.latest.Kind.changesState() {
		l.latest.Kind = Automatic
	}
	l.latest.replied = time.Time{}
	l.latest.retrying = false
	l.last = at
}

// Touch notes a sign of life within the open turn. It begins none.
func (l *Log) Touch(at time.Time) {
	if l.Open() {
		l.last = at
	}
}

// Reply notes that the model has stopped without calling a tool, where another record ends the turn.
// If the CLI comes to rest without that record, the turn has finished all the same.
func (l *Log) Reply(at time.Time) {
	l.Work(at)
	l.latest.replied = at
}

// Replied reports whether the open turn's last step was a [Log.Reply].
func (l *Log) Replied() bool { return l.Open() && !l.latest.replied.IsZero() }

// End closes the open turn, if there is one.
func (l *Log) End(outcome Outcome, at time.Time) {
	if !l.Open() {
		return
	}
	l.last = at
	if l.latest.Kind == Notice && outcome != Finished { // the request for an answer failed, or was stopped
		l.latest.Kind = Automatic
	}
	// The reply may already have counted as the end, which must stay one event.
	if outcome == Finished && l.Replied() {
		at = l.latest.replied
	}
	l.latest.Outcome = outcome
	l.latest.End = at
	if l.latest.Kind.changesState() {
		l.lastModelTurn = l.latest
	}
}

// Fail is [Log.End] for a turn that has failed for a known reason.
func (l *Log) Fail(reason session.Reason, at time.Time) {
	if l.Open() {
		l.latest.Failure = reason
	}
	l.End(Failed, at)
}

// Retry notes that a request of the open turn has failed, and that the CLI will try it again. The next [Log.Work] ends that.
func (l *Log) Retry(at time.Time) {
	if l.Open() {
		l.latest.retrying = true
		l.last = at
	}
}

// EndAside closes the open turn only if it is of the given kind: a shell command, or a compaction.
func (l *Log) EndAside(kind Kind, at time.Time) {
	if l.latest.Kind == kind {
		l.End(Finished, at)
	}
}

// Reopen takes back the end of the latest turn, as when the CLI retries what had failed.
func (l *Log) Reopen(at time.Time) {
	l.latest = Turn{Kind: l.latest.Kind, Start: l.latest.Start}
	l.Touch(at)
}

// LineUp notes that the CLI means to begin another turn by itself, no later than wait after this one's end.
func (l *Log) LineUp(wait time.Duration) { l.followUpWait = wait }

// Copied notes that the facts so far are history: they were copied from another conversation, or rewound.
func (l *Log) Copied(at time.Time) { *l = Log{copied: at} }
