package mirror

import (
	"time"

	"agentdeck/core/screen"
	"agentdeck/hardware/wire"
)

// frameSender keeps one frame in flight, and skips to the newest when the board has acknowledged that.
type frameSender struct {
	want     *screen.Frame
	inFlight *screen.Frame
	shown    *screen.Frame // nil when what the board holds is unknown
	seq      int
	sent     time.Time
	// refused is set when the board turned down a whole frame. To try again at
	// once would be a busy loop.
	refused bool
}

// next returns the lines to send now, if any.
func (s *frameSender) next(now time.Time) []byte {
	if s.want == nil || s.inFlight != nil || s.refused {
		return nil
	}
	if s.shown != nil && *s.shown == *s.want {
		return nil
	}
	s.seq = (s.seq + 1) % 1000
	s.inFlight = s.want
	s.sent = now
	return wire.Frame(s.seq, s.shown, s.inFlight)
}

func (s *frameSender) acknowledge(a wire.Ack) {
	if a.Seq != s.seq || s.inFlight == nil {
		return
	}
	if a.Shown {
		s.shown = s.inFlight
	} else {
		s.refused = s.shown == nil
		s.shown = nil
	}
	s.inFlight = nil
}

// expire is called at each heartbeat. A frame that was sent before the limit counts as lost.
func (s *frameSender) expire(limit time.Time) {
	s.refused = false
	if s.inFlight != nil && s.sent.Before(limit) {
		s.shown = nil
		s.inFlight = nil
	}
}
