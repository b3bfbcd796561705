package providertest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/providertest/mockmodel"
)

const timestamp = "2006-01-02T15:04:05.000Z"

// StandIn passes for Claude Code, by its name, screen, status file and
// transcript, so AgentDeck finds it in a pane and in a bare terminal alike.
type StandIn struct {
	*Puppet
	start   int64
	started time.Time
	state   session.State
	records int
	replies int64
	tool    string // the id of the open tool call
}

// StandIn starts an idle agent that needs no vendor's CLI.
func (r *Rig) StandIn(o Options) *StandIn {
	r.T.Helper()
	s := &StandIn{Puppet: r.Puppet(o, "claude"), started: time.Now()}
	s.start = s.Start()
	s.Set(session.Idle)
	return s
}

// Set moves the agent to any state but unknown. Idle after work is an interrupt.
func (s *StandIn) Set(state session.State) {
	s.rig.T.Helper()
	working := s.state == session.Running || s.state.Blocked()
	if !working && state != session.Idle {
		s.record("user", `"origin":{"kind":"human"},"message":{"role":"user","content":%s}`, "SAY "+mockmodel.Marker)
	}
	if s.tool != "" {
		s.record("user", `"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":%s}]}`, s.tool)
		s.tool = ""
	}
	rule := strings.Repeat("─", 60)
	prompt := rule + "\n❯ \n" + rule + "\n"
	status := "idle"
	waitingFor := ""
	screen := prompt + "  ? for shortcuts"
	switch state {
	case session.Running:
		status = "busy"
		screen = prompt + "  esc to interrupt"
	case session.NeedsApproval:
		s.openTool("Bash")
		status = "waiting"
		waitingFor = "permission prompt"
		screen = rule + "\n Bash command\n\n   touch " + mockmodel.Marker + "\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n tab to amend · esc to cancel"
	case session.NeedsInput:
		s.openTool("AskUserQuestion")
		status = "waiting"
		waitingFor = "input needed"
		screen = rule + "\nWhich " + mockmodel.Marker + "?\n\n❯ 1. Red\n  2. Blue\n\nenter to select · ↑/↓ to navigate · esc to cancel"
	case session.Done:
		s.reply("end_turn", mockmodel.JSON(`{"type":"text","text":%s}`, mockmodel.Marker))
		s.record("system", `"subtype":"turn_duration","durationMs":1000`)
	case session.Error:
		s.record("assistant", `"isApiErrorMessage":true,"error":"unknown","message":{"model":"<synthetic>","content":[]}`)
	case session.Idle:
		if s.records > 0 {
			s.record("user", `"message":{"role":"user","content":[{"type":"text","text":"[Request interrupted by user]"}]}`)
		}
	default:
		s.rig.T.Fatalf("a stand-in cannot be %s", state)
	}
	s.state = state
	s.Show("✳ Claude Code", screen)
	now := time.Now().UnixMilli()
	s.rig.Write(fmt.Sprintf(".claude/sessions/%d.json", s.PID), mockmodel.JSON(`{"pid":%s,"procStart":%s,"sessionId":%s,"cwd":%s,
		"kind":"interactive","entrypoint":"cli","startedAt":%s,"status":%s,"waitingFor":%s,"statusUpdatedAt":%s,"updatedAt":%s}`,
		s.PID, strconv.FormatInt(s.start, 10), s.Conversation(), s.Dir, s.started.UnixMilli(), status, waitingFor, now, now))
}

// TakeTypedAhead ends the running turn as an interrupt does, and at once begins another.
func (s *StandIn) TakeTypedAhead() {
	s.record("user", `"message":{"role":"user","content":[{"type":"text","text":"[Request interrupted by user]"}]}`)
	s.record("user", `"origin":{"kind":"human"},"message":{"role":"user","content":%s}`, "SAY "+mockmodel.Marker)
}

// Conversation returns the id of its conversation.
func (s *StandIn) Conversation() string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", s.PID) }

func (s *StandIn) transcript() string {
	return ".claude/projects/stand-in/" + s.Conversation() + ".jsonl"
}

func (s *StandIn) openTool(name string) {
	s.tool = fmt.Sprint("toolu_", s.records)
	s.reply("tool_use", mockmodel.JSON(`{"type":"tool_use","id":%s,"name":%s,"input":{}}`, s.tool, name))
}

func (s *StandIn) reply(stop string, block json.RawMessage) {
	s.replies++
	s.record("assistant", `"message":{"id":%s,"role":"assistant","model":"stand-in","stop_reason":%s,"content":[%s],
		"usage":{"input_tokens":800,"cache_read_input_tokens":200,"output_tokens":50}}`, fmt.Sprint("msg_", s.records), stop, block)
}

// record appends a record to the transcript. Its fields are a [mockmodel.JSON] template.
func (s *StandIn) record(kind, fields string, values ...any) {
	s.records++
	head := []any{kind, fmt.Sprint("record-", s.records), s.Conversation(), time.Now().UTC().Format(timestamp)}
	line := mockmodel.JSON(`{"type":%s,"uuid":%s,"sessionId":%s,"timestamp":%s,`+fields+`}`, append(head, values...)...)
	s.rig.Append(s.transcript(), append(line, '\n'))
}
