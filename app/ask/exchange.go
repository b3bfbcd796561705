package ask

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

const (
	// retryAfter is how soon a question that met an obstacle is tried again. No event says that a draft has gone.
	retryAfter = time.Second
	// A transcript may lag behind the state, so at rest it is read up to rereads times, rereadAfter apart.
	rereads     = 20
	rereadAfter = 200 * time.Millisecond
)

// exchange is one ask under way.
type exchange struct {
	*Broker
	target   *session.Session // as last seen
	question provider.Question
	// sendErr says why the question may not have arrived.
	sendErr error
}

// send sends the prompt once the session is at rest, and its queue has had its turn. An error means that nothing was sent.
func (x *exchange) send(ctx context.Context, prompt string) error {
	for {
		var pause time.Duration
		obstacle := "it is " + x.target.State.Label()
		s := x.target
		switch {
		case s.State.Blocked():
			return message.New("ask_target_blocked", "{cause}: {session} {need} from the person", errBlocked, s.ID, s.State.Headline())
		case !session.AtRest.Has(s.State):
			// Its turn must end first.
		case s.Queued > 0 && s.Waits == "":
			obstacle = "its queue comes first"
		default:
			x.question.Asked = time.Now()
			x.sendErr = x.Tell(ctx, s, prompt)
			if !errors.Is(x.sendErr, provider.ErrUntouched) {
				return nil
			}
			obstacle = x.sendErr.Error()
			pause = retryAfter
		}
		err := x.await(ctx, pause)
		if errors.Is(err, errTimeout) {
			return message.New("ask_not_sent", "{cause}: {session} could not be asked, because {obstacle}", err, x.target.ID, obstacle)
		}
		if err != nil {
			return err
		}
	}
}

// collect waits for the question's turn to end. It waits through a dialog too, of which the person is told.
func (x *exchange) collect(ctx context.Context) (string, error) {
	current, err := x.Deck.Session(x.target.ID)
	if err != nil || current.Ended {
		return "", x.endedError()
	}
	before := x.target
	x.target = current
	return x.readAnswer(ctx, before)
}

// readAnswer reads the transcript after each change of the session, until it holds the answer or none can come.
// before is the session as it was when it was asked.
func (x *exchange) readAnswer(ctx context.Context, before *session.Session) (string, error) {
	reads := 0 // since the turn seemed to be over
	for {
		reply, readErr := x.Transcripts.Reply(ctx, x.target, x.question)
		resting := session.AtRest.Has(x.target.State)
		seemsOver := reply.Over || resting // the transcript and the state may each lag the other
		surelyOver := reply.Over && resting
		notBegun := x.sendErr == nil && !reply.Over && !stateChanged(before, x.target)
		var pause time.Duration
		switch {
		case seemsOver && reply.Text != "":
			return reply.Text, nil
		case notBegun: // or it is a turn that no source shows
			pause = retryAfter
		case surelyOver, seemsOver && reads == rereads:
			return "", message.New("ask_unanswered",
				"{cause}: {why}; look at the terminal of {session}", errNoAnswer, x.whyNoAnswer(reply, readErr), x.target.ID)
		case seemsOver:
			reads++
			pause = rereadAfter
		default:
			reads = 0
		}
		err := x.await(ctx, pause)
		if errors.Is(err, errTimeout) {
			return "", message.New("ask_still_working",
				"{cause}: {session} was sent the question, and is {state}; its turn is not stopped", err, x.target.ID, x.target.State.Label())
		}
		if err != nil {
			return "", err
		}
	}
}

// whyNoAnswer says what came in place of an answer.
func (x *exchange) whyNoAnswer(reply provider.Reply, unreadable error) error {
	switch {
	case unreadable != nil:
		return message.New("ask_transcript_unreadable", "the transcript cannot be read: {cause}", unreadable)
	case !reply.Found:
		if x.sendErr != nil {
			return x.sendErr
		}
		return message.New("ask_not_in_transcript", "the transcript does not show the question")
	case x.target.State == session.Error:
		return message.New("ask_turn_failed", "the turn failed")
	}
	return message.New("ask_turn_cut_short", "the turn was cut short, or ended with no reply")
}

// await returns when the target's state or queue has changed, or after the pause, if there is one.
func (x *exchange) await(ctx context.Context, pause time.Duration) error {
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	if pause > 0 {
		timer := time.AfterFunc(pause, cancel)
		defer timer.Stop()
	}
	before := x.target
	for status, err := range x.Deck.Follow(waiting) {
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		current := status.FindLive(before.ID)
		if current == nil || current.Key != before.Key {
			return x.endedError()
		}
		x.target = current
		if stateChanged(before, current) || current.Outbox != before.Outbox {
			break
		}
	}
	return context.Cause(ctx)
}

func stateChanged(before, after *session.Session) bool {
	return after.State != before.State || !after.Since.Equal(before.Since)
}

func (x *exchange) endedError() error {
	return message.New("ask_target_ended", "{cause}: {session} has ended", errNoAnswer, x.target.ID)
}
