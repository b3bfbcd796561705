package crush

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// fold is what a conversation's messages say of its turns.
type fold struct {
	turn  turn.Log
	model string
	// calls are those of the latest reply.
	calls           []call
	turns           int
	first, recorded time.Time
}

type call struct {
	id, tool, path string
	ended          bool
}

// during returns a time within a second, since the CLI records only whole ones.
// Each turn gets a millisecond more, so that two which end in one second are two events.
func (f *fold) during(second int64) time.Time {
	return time.Unix(second, 0).Add(time.Duration(f.turns%100) * time.Millisecond)
}

// late is [fold.during] for a turn's end, which is put near the end of its second.
// Dated earlier, it could be believed before a prompt that was typed ahead has begun.
func (f *fold) late(second int64) time.Time { return f.during(second).Add(900 * time.Millisecond) }

func (f *fold) take(m record) {
	switch m.role {
	case "user":
		f.turns++
		f.calls = nil
		f.turn.Begin(turn.Prompt, f.during(m.created))
	case "assistant":
		f.reply(m)
	case "tool":
		id := m.part("tool_result").Get("tool_call_id").Str
		i := slices.IndexFunc(f.calls, func(c call) bool { return c.id == id })
		if i >= 0 {
			f.calls[i].ended = true
		}
	}
	f.recorded = f.during(m.created)
	f.first = provider.FirstSpent(f.first, f.recorded, true)
}

func (f *fold) reply(m record) {
	finish := m.part("finish")
	ended := f.late(finish.Get("time").Int())
	if m.summary {
		f.turn.Begin(turn.Compaction, f.during(m.created))
		if finish.Exists() {
			f.turn.EndAside(turn.Compaction, ended)
		}
		return
	}
	f.model = m.model
	f.turn.Work(f.during(m.created))
	f.calls = nil
	for _, c := range m.parts.Get(`#(type=="tool_call")#.data`).Array() {
		path := gjson.Get(c.Get("input").Str, "file_path").Str
		f.calls = append(f.calls, call{id: strings.Clone(c.Get("id").Str), tool: strings.Clone(c.Get("name").Str), path: strings.Clone(path)})
	}
	switch finish.Get("reason").Str {
	case "", "tool_use":
	case "canceled", "permission_denied":
		f.turn.End(turn.Interrupted, ended)
	case "error":
		f.turn.Fail(reasonOf(finish.Get("message").Str), ended)
	case "unknown": // as when the connection was dropped
		if m.part("text").Get("text").Str == "" {
			f.turn.Fail(session.ReasonOther, ended)
			return
		}
		f.turn.End(turn.Finished, ended)
	default:
		f.turn.End(turn.Finished, ended)
	}
}

// reasonOf reads an error's heading, which is the name of its HTTP status if that has one.
func reasonOf(heading string) session.Reason {
	for status := http.StatusBadRequest; status <= http.StatusNetworkAuthenticationRequired; status++ {
		if heading != "" && strings.EqualFold(heading, http.StatusText(status)) {
			return session.ReasonOfStatus(int64(status))
		}
	}
	return session.ReasonOther
}

// step says what the open turn is doing. Nothing tells a call that runs from one that waits for approval.
func (f *fold) step() session.Claim {
	i := slices.IndexFunc(f.calls, func(c call) bool { return !c.ended })
	if i < 0 {
		return session.Claim{States: session.SetOf(session.Running)}
	}
	return session.Claim{States: session.ToolOpen, Tool: f.calls[i].tool, At: f.recorded, Why: "a tool call has no result"}
}
