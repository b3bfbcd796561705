package codex

import (
	"context"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// name is a thread's entry in the session index. Nothing there says whether the person gave it, the
// model wrote it, or Codex copied it from a prompt because the model failed to. A fork inherits it.
type name struct {
	text  string
	given time.Time
}

func parseName(line []byte) name {
	return name{text: text(line, "thread_name"), given: gjson.GetBytes(line, "updated_at").Time()}
}

// follows reports whether the name may be newer than a record. The two files are written side by side.
func (n name) follows(record time.Time) bool {
	return n.given.IsZero() || record.Before(n.given.Add(time.Minute))
}

// threadName is the latest name that the index gives one thread.
type threadName struct {
	thread string
	name
}

// Record implements [tail.Log].
func (n *threadName) Record(line []byte) bool {
	if text(line, "id") == n.thread {
		n.name = parseName(line)
	}
	return true
}

// Reset implements [tail.Log].
func (n *threadName) Reset() { n.name = name{} }

// title returns a thread's name if that is proved to be no prompt. It reads all that was
// logged before the name was given, in the thread and in those that it was forked from.
func (h home) title(ctx context.Context, thread string, n name) string {
	if n.text == "" {
		return ""
	}
	search := promptSearch{name: n, check: provider.NameCheck{Text: n.text}}
	searched := map[string]bool{}
	for thread != "" && !searched[thread] {
		searched[thread] = true
		complete := search.read(ctx, h.rollouts(thread))
		if !complete {
			return ""
		}
		thread = search.forkedFrom
	}
	return provider.Title(search.check.Name(thread == ""))
}

// promptSearch compares a name with the prompts that came before it.
type promptSearch struct {
	name  name
	check provider.NameCheck
	// hasHeader is set once the thread's header is read, which gives forkedFrom.
	hasHeader  bool
	forkedFrom string
	stop       context.CancelFunc
}

// read searches one thread's rollouts, and reports whether no record was missed.
func (s *promptSearch) read(ctx context.Context, rollouts []string) bool {
	s.hasHeader = false
	s.forkedFrom = ""
	for _, path := range rollouts {
		file := tail.File{Path: path}
		reading, stop := context.WithCancel(ctx)
		s.stop = stop
		err := file.Read(reading, s)
		stopped := reading.Err() != nil && ctx.Err() == nil
		stop()
		if file.Skipped > 0 || err != nil && !stopped {
			return false
		}
	}
	return s.hasHeader
}

// Reset implements [tail.Log]. A search reads each file once, and so is never reset.
func (*promptSearch) Reset() {}

// Record implements [tail.Log].
func (s *promptSearch) Record(line []byte) bool {
	kind := text(line, "type")
	if kind == "session_meta" && !s.hasHeader {
		s.hasHeader = true
		s.forkedFrom = text(line, "payload.forked_from_id")
	}
	if !s.name.follows(gjson.GetBytes(line, "timestamp").Time()) {
		s.stop()
		return true
	}
	if kind == "event_msg" {
		s.event(line)
	}
	return true
}

func (s *promptSearch) event(line []byte) {
	switch text(line, "payload.type") {
	case "user_message":
		s.check.Compare(text(line, "payload.message"))
	case "thread_goal_updated":
		s.check.Compare(text(line, "payload.goal.objective"))
	case "item_completed":
		if text(line, "payload.item.type") != "UserMessage" {
			return
		}
		var whole strings.Builder
		for _, part := range gjson.GetBytes(line, "payload.item.content.#.text").Array() {
			s.check.Compare(part.Str)
			whole.WriteString(part.Str)
		}
		s.check.Compare(whole.String())
	}
}
