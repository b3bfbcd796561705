package mirror

import (
	"time"

	"agentdeck/core/screen"
	"agentdeck/hardware/wire"
)

// sender keeps one frame in flight, and skips to the newest when that has landed.
type sender struct {
	want   *screen.Frame
	flying *screen.Frame
	shown  *screen.Frame // nil when what the board holds is unknown
	seq    int
	sent   time.Time
	// refused is set when the board turned down a whole frame. To try again at
	// once would be a busy loop.
	refused bool
}

// next returns the lines to send now, if any.
func (s *sender) next(now time.Time) []byte {
	if s.want == nil || s.flying != nil || s.refused || s.shown != nil && *s.shown == *s.want {
		return nil
	}
	s.seq = (s.seq + 1) % 1000
	s.flying, s.sent = s.want, now
	return wire.Frame(s.seq, s.shown, s.flying)
}

func (s *sender) acknowledge(a wire.Ack) {
	switch {
	case a.Seq != s.seq || s.flying == nil:
	case a.Shown:
		s.shown, s.flying = s.flying, nil
	default:
		s.refused = s.shown == nil
		s.shown, s.flying = nil, nil
	}
}

// giveUp is called on each beat. A frame sent before the limit counts as lost.
func (s *sender) giveUp(limit time.Time) {
	s.refused = false
	if s.flying != nil && s.sent.Before(limit) {
		s.shown, s.flying = nil, nil
	}
}
