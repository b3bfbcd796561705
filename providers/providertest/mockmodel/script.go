package mockmodel

import "strings"

// Script prepares a turn that makes the given calls, one a reply, and then holds its text in mid-stream.
func (s *Server) Script(calls ...Call) *Turn {
	t := s.Turn(Slow, Tools{}, "")
	s.mu.Lock()
	defer s.mu.Unlock()
	var script []step
	for _, call := range calls {
		script = append(script, step{call: call})
	}
	t.script = append(script, t.script...)
	return t
}

// Closing has the turn end with its own text.
func (t *Turn) Closing(text string) *Turn {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	t.closing = text
	return t
}

// Expect returns a function that reports whether any request from now on has held text, in whatever
// part: a tool's result too. The text must be the same in JSON.
func (s *Server) Expect(text string) (seen func() bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.awaited[text] = false
	return func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.awaited[text]
	}
}

func (s *Server) notice(r request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for text, seen := range s.awaited {
		s.awaited[text] = seen || strings.Contains(r.Raw, text)
	}
}

// FailSideRequests has every request that a CLI makes for its own sake fail from now on, such as for a title.
func (s *Server) FailSideRequests() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failSide = true
}
