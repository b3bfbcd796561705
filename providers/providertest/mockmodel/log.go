package mockmodel

import (
	"regexp"
	"slices"
	"time"
)

// Arrival is a request for another turn than the request before it.
type Arrival struct {
	Turn *Turn
	At   time.Time
}

// Log returns the turns that the model has been asked for, in order.
func (s *Server) Log() []Arrival {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.log)
}

// arrive notes a request. The caller holds the lock.
func (s *Server) arrive(turn *Turn) {
	if len(s.log) == 0 || s.log[len(s.log)-1].Turn != turn {
		s.log = append(s.log, Arrival{Turn: turn, At: time.Now()})
	}
}

// Alias stands for words that ask for a reply but are no prompt of the mock's,
// such as "continue", or a CLI's own request for a summary.
type Alias struct {
	Words *regexp.Regexp
	// Side is set if they count in a request that a CLI makes for its own sake too.
	Side bool
}

// Assign has a turn answer the requests in which an alias comes after every prompt. With nil, none does any more.
func (s *Server) Assign(alias Alias, turn *Turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if turn == nil {
		delete(s.aliases, alias)
		return
	}
	s.aliases[alias] = turn
}

// aliased returns the turn whose alias comes last in the texts, if any comes after every prompt. The caller holds the lock.
func (s *Server) aliased(texts []string, side bool) *Turn {
	text := spoken(texts)
	var turn *Turn
	newest := endOfLast(promptPattern, text)
	for alias, candidate := range s.aliases {
		at := endOfLast(alias.Words, text)
		if at > newest && (alias.Side || !side) {
			turn, newest = candidate, at
		}
	}
	return turn
}

// endOfLast returns where the last match ends, or -1.
func endOfLast(pattern *regexp.Regexp, text string) int {
	matches := pattern.FindAllStringIndex(text, -1)
	if len(matches) == 0 {
		return -1
	}
	return matches[len(matches)-1][1]
}

// Command prepares a shell command for the person to run in dir. It is the
// turn's prompt, and waits for [Turn.Release].
func (s *Server) Command(dir string) *Turn {
	t := s.Turn(Say, Tools{}, dir)
	t.Prompt = t.gate.command(s.t, t.Proof)
	return t
}
