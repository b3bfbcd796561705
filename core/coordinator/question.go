package coordinator

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

const (
	// Each waiting question or request holds a connection, of which the control socket has only so many.
	maxQuestions     = 32
	maxQuestionsEach = 4
	maxRequestsEach  = 8
	// questionProvider is the provider of a session that stands for a question whose asker has none.
	questionProvider = "question"
)

var (
	errAskerGone   = message.New("question_session_ended", "the question was withdrawn, because its session has ended")
	errInterrupted = message.New("question_interrupted", "the question was withdrawn, because its turn was interrupted")
)

// question waits in its asker's row, as does a request for approval.
// No revision holds it, so nothing that follows the coordinator can show or store it.
type question struct {
	peek  session.Peek
	at    time.Time
	ended chan outcome // takes the one outcome without blocking

	// lingers is as in [session.Request]. Such a one ends at expires, unless its session needs approval.
	lingers bool
	expires time.Time
}

type outcome struct {
	reply session.Reply
	err   error
}

// Ask has the asker's session need input until the question is answered, times out, or ctx or
// the asker's turn is cut short. With no asker's id, the question is listed as a session for that long.
func (c *Coordinator) Ask(ctx context.Context, asker string, q session.Question) (session.Reply, error) {
	q, err := q.Clean()
	if err != nil {
		return session.Reply{}, err
	}
	asked := &question{peek: session.Peek{Text: q.Text, Question: true}, ended: make(chan outcome, 1)}
	for _, label := range q.Options {
		asked.peek.Options = append(asked.peek.Options, session.Option{Label: label})
	}
	err = c.call(func(s *state, now time.Time) error { return s.ask(asker, asked, now) })
	if err != nil {
		return session.Reply{}, err
	}
	return c.awaitReply(ctx, asked, q.Timeout)
}

// awaitReply returns a question's outcome, and withdraws it if ctx or the time ends first.
func (c *Coordinator) awaitReply(ctx context.Context, asked *question, timeout time.Duration) (session.Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, message.New("question_timed_out", "nobody answered within {timeout}", timeout))
	defer cancel()
	select {
	case e := <-asked.ended:
		c.Flush()
		return e.reply, e.err
	case <-ctx.Done():
	}
	// An answer that came first stands: the person has been told that it was taken.
	err := c.call(func(s *state, now time.Time) error {
		s.endQuestion(asked, outcome{err: context.Cause(ctx)}, now)
		return nil
	})
	if err != nil {
		return session.Reply{}, err
	}
	e := <-asked.ended
	return e.reply, e.err
}

// admit gives a question its id, if the inbox has room for it.
func (t *table) admit(q *question, now time.Time) error {
	waiting := 0
	for _, r := range t.rows {
		waiting += len(r.questions) + len(r.requests)
	}
	if waiting >= maxQuestions {
		return message.New("inbox_full", "{count} questions wait in the inbox already; ask when some are answered", waiting)
	}
	t.asked++
	q.at = now
	q.peek.Fingerprint = fmt.Sprint(now.UnixNano(), "-", t.asked)
	return nil
}

func errTooMany(id string, count int) error {
	return message.New("too_many_questions", "{session} has {count} questions in the inbox already; ask when one is answered", id, count)
}

func (t *table) ask(id string, q *question, now time.Time) error {
	if err := t.admit(q, now); err != nil {
		return err
	}
	r, err := t.askerRow(id, q, now)
	if err != nil {
		return err
	}
	if len(r.questions) >= maxQuestionsEach {
		return errTooMany(id, len(r.questions))
	}
	r.questions = append(r.questions, q)
	r.resolve(now)
	return nil
}

// askerRow returns the row of the session with the given id, or with none, a new one for the question alone.
func (t *table) askerRow(id string, q *question, now time.Time) (*row, error) {
	if id != "" {
		return t.find(id)
	}
	r := t.add(session.Key{Host: session.Local, Thread: q.peek.Fingerprint}, session.Place{Provider: questionProvider}, now)
	r.questionOnly = true
	r.facts.Title = "in the inbox"
	return r, nil
}

// endQuestion gives a question its outcome, unless it has one.
func (t *table) endQuestion(q *question, e outcome, now time.Time) {
	i := slices.IndexFunc(t.rows, func(r *row) bool { return slices.Contains(r.questions, q) || slices.Contains(r.requests, q) })
	if i < 0 {
		return
	}
	r := t.rows[i]
	same := func(other *question) bool { return other == q }
	r.questions = slices.DeleteFunc(r.questions, same)
	r.requests = slices.DeleteFunc(r.requests, same)
	q.ended <- e
	r.resolve(now)
	if r.questionOnly {
		t.remove(r, now)
	}
}

func (r *row) withdrawQuestions(why error) {
	for _, q := range r.questions {
		q.ended <- outcome{err: why}
	}
	r.questions = nil
}

// withQuestions returns the verdict once the row's questions are counted. A dialog of the CLI's own comes first.
func (r *row) withQuestions(v session.Verdict) session.Verdict {
	if r.agentState == session.Running && v.State == session.Idle { // some CLIs leave a command running when they are interrupted
		r.withdrawQuestions(errInterrupted)
	}
	r.agentState = v.State
	if !r.asks() {
		return v
	}
	return session.Verdict{State: session.NeedsInput, At: r.questions[len(r.questions)-1].at, Reason: "its question waits in the inbox"}
}

// asks reports whether it is a question that the session waits on.
func (r *row) asks() bool { return len(r.questions) > 0 && !r.agentState.Blocked() }

// awaited returns the question or request that the session waits on, or nil.
func (r *row) awaited() *question {
	switch {
	case r.holds():
		return r.heldRequest()
	case r.asks():
		return r.questions[0]
	}
	return nil
}

// Question returns the question or request that the session waits on.
func (c *Coordinator) Question(id string) (peek session.Peek, err error) {
	err = c.callOn(id, func(_ *state, r *row, _ time.Time) error {
		if q := r.awaited(); q != nil {
			peek = q.peek
		}
		return nil
	})
	return peek, err
}

// Reply gives the asker an answer to what [Coordinator.Question] returned.
func (c *Coordinator) Reply(by session.Caller, a session.Answer) (picked session.Option, err error) {
	err = c.callOn(a.Session, func(s *state, r *row, now time.Time) (err error) {
		q := r.awaited()
		if q == nil {
			return session.ErrSwapped
		}
		picked, err = q.peek.Pick(a)
		if err != nil {
			return err
		}
		reply := session.Reply{Option: a.Option, Label: picked.Label, Human: by.Person, By: by.String()}
		s.endQuestion(q, outcome{reply: reply}, now)
		return nil
	})
	return picked, err
}
