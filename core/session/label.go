package session

import (
	"cmp"
	"time"

	"agentdeck/core/message"
)

// Label is the state as the deck spells it, or a more exact word: OFFLINE for its host, RETRYING, or why it failed.
func (s *Session) Label() string {
	switch {
	case s.Offline:
		return message.Phrase("OFFLINE")
	case s.Retrying:
		return message.Phrase("RETRYING")
	case s.MayBeWaiting:
		return message.Phrase("MAY BE WAITING")
	}
	return s.AlertLabel(s.State)
}

// AlertLabel names the news that the session has entered a state: by its reason if that has a label, and otherwise by the state.
func (s *Session) AlertLabel(state State) string {
	return cmp.Or(s.Reason.In(state).Label(), state.Label())
}

// headline follows the session's id in the news that it has entered a state.
func (s *Session) headline(state State) message.Message {
	headline := message.Plain(state.Headline())
	reason := s.Reason.In(state).Label()
	switch {
	case s.Ended && s.Source == Detect:
		headline = message.New("news_unfinished", "ended with its work unfinished")
	case state == Error && reason != "":
		headline = message.New("news_stopped", "stopped")
	case state == Done && s.Refusals > 0:
		headline = message.New("news_refusals", "{news}, with {refusals}", headline, RefusedCalls(s.Refusals))
	}
	if reason != "" {
		headline = message.New("news_reason", "{news}: {reason}", headline, message.Plain(reason))
	}
	if s.FinishedFan != "" {
		headline = message.New("news_fan_finished", "{news}; all attempts of {fan} have finished", headline, s.FinishedFan)
	}
	return headline
}

// RefusedCalls is as in "2 tool calls refused".
func RefusedCalls(n int) message.Message {
	if n == 1 {
		return message.New("one_call_refused", "1 tool call refused")
	}
	return message.New("calls_refused", "{count} tool calls refused", n)
}

// News is the headline of a session's alert, as in "agent-1 needs approval", or "agent-1 and 4 more stopped: LIMIT until 15:00".
func (s *Snapshot) News(agent *Session, kind State, now time.Time) string {
	return s.NewsOf(agent, kind, now).Text
}

// NewsOf is [Snapshot.News] with a code.
func (s *Snapshot) NewsOf(agent *Session, kind State, now time.Time) message.Message {
	stop := s.LimitStopOf(agent.ID)
	if kind != Error || stop.Sessions == nil {
		return message.New("news", "{who} {news}", agent.ID, agent.headline(kind))
	}
	news := message.New("news", "{who} {news}", stop.who(), agent.headline(kind))
	if stop.ResetsAt.IsZero() {
		return news
	}
	return message.New("news_until", "{news} until {time}", news, ClockTime(stop.ResetsAt, now))
}
