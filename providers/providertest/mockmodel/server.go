// Package mockmodel is a model server for real agent CLIs to talk to. It speaks
// four APIs, plays the script that a keyword in the prompt names, and keeps a
// ledger of what it served.
package mockmodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// Marker is in every prompt, reply, command and error body, so that a leak can be searched for.
	Marker = "zebrafish"
	// Title is what a CLI gets when it asks the model to name the conversation.
	Title = "Mock title"
)

// Server listens on loopback.
type Server struct {
	// URL has no path, as in http://127.0.0.1:4711.
	URL string

	t       testing.TB
	mu      sync.Mutex // covers what follows, and each turn's step and ledger
	turns   map[string]*Turn
	replies int
	heard   []string        // the user's texts in the agent's newest request
	awaited map[string]bool // by text, whether a request has held it
	// failSide is set once every side request is to fail.
	failSide bool
	// countTitles is set if a side request counts towards the turn whose prompt it quotes.
	countTitles bool
	// noReasoning is set if replies have no tokens of reasoning.
	noReasoning bool
	aliases     map[Alias]*Turn
	log         []Arrival
	outage      *Outage // nil unless requests are to fail
}

// api is one vendor's wire format.
type api interface {
	// read returns the user's texts, oldest first, and whether the CLI asks
	// for its own sake (a title, a summary) and not as the agent.
	read(r request) (texts []string, side bool)
	// write sends a reply, calling pause exactly once, when it has visibly begun.
	write(w stream, r request, reply reply, pause func())
}

type request struct {
	gjson.Result
	path string
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{t: t, turns: map[string]*Turn{}, awaited: map[string]bool{}, aliases: map[Alias]*Turn{}}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", s.handler(anthropic{}))
	mux.Handle("POST /v1/responses", s.handler(responses{}))
	mux.Handle("POST /v1/chat/completions", s.handler(chat{}))
	mux.Handle("POST /v1beta/models/{call}", s.handler(gemini{}))
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

func (s *Server) handler(format api) http.HandlerFunc {
	return func(w http.ResponseWriter, hr *http.Request) {
		body, err := io.ReadAll(hr.Body)
		if err != nil || !gjson.ValidBytes(body) {
			fail(w, http.StatusBadRequest, "the request is not JSON")
			return
		}
		r := request{gjson.ParseBytes(body), hr.URL.Path}
		texts, side := format.read(r)
		outage := s.outageFor(side)
		if outage != nil {
			outage.write(w, format)
			return
		}
		turn, reply := s.next(texts, side)
		s.notice(r)
		turn.After(func() {})
		if reply.fail {
			fail(w, http.StatusBadRequest, "mock failure "+Marker)
			return
		}
		format.write(stream{w}, r, reply, func() {
			if reply.hold {
				turn.gate.pass(hr.Context())
			}
			// The ledger moves first, because the CLI's next request can overtake this handler's return.
			s.complete(turn, reply)
		})
	}
}

var (
	promptPattern = regexp.MustCompile(`[A-Z]+ ` + Marker + `\d+`)
	// Reminders may quote earlier prompts.
	reminder = regexp.MustCompile(`(?s)<system-reminder>.*?</system-reminder>`)
)

// next picks the reply to the newest prompt. What belongs to no turn gets a turn that nobody reads.
func (s *Server) next(texts []string, side bool) (*Turn, reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies++
	r := reply{id: fmt.Sprintf("mock%04d", s.replies), text: "Mock reply " + Marker + ".", usage: usageOf(s.replies)}
	if s.noReasoning {
		r.usage.reasoning = 0
	}
	turn := s.aliased(texts, side)
	if side {
		r.text = Title
		r.side = true
		r.fail = s.failSide
	} else {
		s.heard = texts
		turn = cmp.Or(turn, s.prompted(texts))
	}
	if turn == nil {
		s.countTitle(texts, r)
		return new(Turn), r
	}
	s.arrive(turn)
	r.text = cmp.Or(turn.closing, r.text)
	if turn.step < len(turn.script) {
		r.step = turn.script[turn.step]
	}
	return turn, r
}

// StopReasoning has the model spend no tokens on reasoning, for a CLI that leaves those out of its counts.
func (s *Server) StopReasoning() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noReasoning = true
}

// CountTitles sets whether the tokens of a request for a title go into the ledger of the turn that it quotes, as some CLIs do.
func (s *Server) CountTitles(counted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.countTitles = counted
}

// countTitle books a reply that belongs to no turn, if it is a title. The caller holds the lock.
func (s *Server) countTitle(texts []string, r reply) {
	if !r.side || r.fail {
		return
	}
	quoted := cmp.Or(s.aliased(texts, false), s.prompted(texts))
	if quoted == nil {
		return
	}
	quoted.titles = quoted.titles.Add(r.usage.ledger())
	if s.countTitles {
		quoted.served = quoted.served.Add(r.usage.ledger())
	}
}

// prompted returns the turn of the newest prompt in the texts, if any. The caller holds the lock.
func (s *Server) prompted(texts []string) *Turn {
	for _, prompt := range slices.Backward(promptPattern.FindAllString(spoken(texts), -1)) {
		if turn := s.turns[prompt]; turn != nil {
			return turn
		}
	}
	return nil
}

// spoken joins the user's texts, less the reminders that a CLI puts in.
func spoken(texts []string) string { return reminder.ReplaceAllString(strings.Join(texts, "\n"), "") }

// Heard counts how often the user's texts, in the agent's newest request, have prompt as whole lines.
func (s *Server) Heard(prompt string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(prompt) + ` ?$`)
	for _, text := range s.heard {
		n += len(lines.FindAllStringIndex(strings.ReplaceAll(text, "\r", "\n"), -1)) // a terminal pastes line ends as returns
	}
	return n
}

func (s *Server) complete(turn *Turn, r reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	turn.step++
	turn.served = turn.served.Add(r.usage.ledger()).Add(r.edits)
	turn.served.Replies++
}

// reply is one answer of the model: a tool call if the step has one, or else text.
type reply struct {
	step
	id    string
	text  string
	side  bool
	usage usage
}

// lead sends the text that comes before the reply's call, if any, at some 1,500 tokens a second, and returns it.
func (r reply) lead(send func(text string)) string {
	if !r.flood {
		return ""
	}
	var all strings.Builder
	for i := range 120 {
		line := fmt.Sprintf("- Step %d of the plan is to look at the order, and then at its payment.\n", i)
		send(line)
		all.WriteString(line)
		time.Sleep(10 * time.Millisecond)
	}
	return all.String()
}

// usage counts tokens. Input includes cached and written; output includes reasoning.
type usage struct{ input, cached, written, output, reasoning int64 }

func (u usage) ledger() Ledger { return Ledger{Input: u.input, Cached: u.cached, Output: u.output} }

// usageOf differs for each reply, so that one counted twice cannot make up for one missed.
func usageOf(n int) usage {
	i := int64(n)
	return usage{input: 1000 + 7*i, cached: 200 + 3*i, written: 20, output: 50 + i, reasoning: 10}
}

// titleJSON is the answer to a side request that wants JSON.
const titleJSON = `{"title": "` + Title + `"}`

// stream writes JSON that the API files spell out, with %s for each value.
type stream struct{ http.ResponseWriter }

// event sends a server-sent event, named by its type if it has one.
func (w stream) event(data json.RawMessage) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name := gjson.GetBytes(data, "type"); name.Exists() {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", data)
	_ = http.NewResponseController(w.ResponseWriter).Flush() // the CLI may have hung up
}

func (w stream) whole(data json.RawMessage) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, "%s", data)
}

func fail(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	stream{w}.whole(JSON(`{"type":"error","error":{"type":"invalid_request_error","code":%s,"message":%s}}`, status, message))
}

// JSON fills each %s of a JSON template with a value's encoding, and puts the result on one line.
func JSON(template string, values ...any) json.RawMessage {
	encoded := make([]any, len(values))
	for i, v := range values {
		encoded[i] = mustMarshal(v)
	}
	return mustMarshal(json.RawMessage(fmt.Sprintf(template, encoded...)))
}

func mustMarshal(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// userTexts returns the text of the user's messages, whose content is a string or a list of parts.
func userTexts(messages gjson.Result, content string) []string {
	var texts []string
	for _, c := range messages.Get(`#(role=="user")#.` + content).Array() {
		if c.Type == gjson.String {
			texts = append(texts, c.Str)
		}
		for _, part := range c.Get("#.text").Array() {
			texts = append(texts, part.Str)
		}
	}
	return texts
}
