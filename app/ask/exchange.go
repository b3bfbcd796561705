package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers"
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
	s        *session.Session // as last seen
	question providers.Question
	// doubt says why the question may not have arrived.
	doubt error
}

// put sends the prompt once the session is at rest, and its queue has had its turn. An error means that nothing was sent.
func (x *exchange) put(ctx context.Context, prompt string) error {
	for {
		var pause time.Duration
		obstacle := "it is " + x.s.State.Label()
		switch s := x.s; {
		case s.State.Blocked():
			return fmt.Errorf("%w: %s %s from the person", errBlocked, s.ID, s.State.Headline())
		case !session.AtRest.Has(s.State):
		case s.Queued > 0 && s.Waits == "":
			obstacle = "its queue comes first"
		default:
			x.question.Asked = time.Now()
			if x.doubt = x.Tell(ctx, s, prompt); !errors.Is(x.doubt, providers.ErrUntouched) {
				return nil
			}
			obstacle, pause = x.doubt.Error(), retryAfter
		}
		if err := x.await(ctx, pause); errors.Is(err, errTimeout) {
			return fmt.Errorf("%w: %s could not be asked, because %s", err, x.s.ID, obstacle)
		} else if err != nil {
			return err
		}
	}
}

// collect waits for the question's turn to end. It waits through a dialog too, of which the person is told.
func (x *exchange) collect(ctx context.Context) (string, error) {
	now, err := x.Deck.Session(x.s.ID)
	if err != nil || now.Ended {
		return "", x.ended()
	}
	before := x.s
	x.s = now
	return x.readAnswer(ctx, before)
}

// readAnswer reads the transcript after each change of the session, which was as before when it was asked.
func (x *exchange) readAnswer(ctx context.Context, before *session.Session) (string, error) {
	for reads := 0; ; {
		reply, unreadable := x.Transcripts.Reply(ctx, x.s, x.question)
		resting, pause := session.AtRest.Has(x.s.State), time.Duration(0)
		over := reply.Over || resting // the transcript and the state may each lag the other
		switch {
		case reply.Text != "" && over:
			return reply.Text, nil
		case x.doubt == nil && !reply.Over && !moved(before, x.s):
			pause = retryAfter // the turn is slow to begin, or one that no source shows
		case reply.Over && resting, over && reads == rereads:
			return "", fmt.Errorf("%w: %w; look at the terminal of %s", errNoAnswer, x.why(reply, unreadable), x.s.ID)
		case over:
			reads, pause = reads+1, rereadAfter
		default:
			reads = 0
		}
		if err := x.await(ctx, pause); errors.Is(err, errTimeout) {
			return "", fmt.Errorf("%w: %s was sent the question, and is %s; its turn is not stopped", err, x.s.ID, x.s.State.Label())
		} else if err != nil {
			return "", err
		}
	}
}

// why says what came in place of an answer.
func (x *exchange) why(reply providers.Reply, unreadable error) error {
	switch {
	case unreadable != nil:
		return fmt.Errorf("the transcript cannot be read: %w", unreadable)
	case !reply.Found:
		return cmp.Or(x.doubt, errors.New("the transcript does not show the question"))
	case x.s.State == session.Error:
		return errors.New("the turn failed")
	}
	return errors.New("the turn was cut short, or ended with no reply")
}

// await returns when the session has moved on, or after the pause, if there is one.
func (x *exchange) await(ctx context.Context, pause time.Duration) error {
	wait, cancel := context.WithCancel(ctx)
	defer cancel()
	if pause > 0 {
		defer time.AfterFunc(pause, cancel).Stop()
	}
	was := x.s
	for status, err := range x.Deck.Follow(wait) {
		now := status.FindLive(was.ID)
		switch {
		case err != nil:
			return cmp.Or(context.Cause(ctx), err)
		case now == nil || now.Key != was.Key:
			return x.ended()
		}
		if x.s = now; moved(was, now) || now.Outbox != was.Outbox {
			break
		}
	}
	return context.Cause(ctx)
}

func moved(was, now *session.Session) bool {
	return now.State != was.State || !now.Since.Equal(was.Since)
}

func (x *exchange) ended() error { return fmt.Errorf("%w: %s has ended", errNoAnswer, x.s.ID) }
