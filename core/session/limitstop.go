package session

import (
	"slices"
	"time"

	"agentdeck/core/message"
)

const (
	// usedUpPercent is how full a window must have been for a stop to be put down to it.
	// The last reading may be from just before the request that was refused.
	usedUpPercent = 95
	// sameStopWithin is how close together sessions must stop to count as one limit, where no reset tells.
	sameStopWithin = 15 * time.Minute
)

// StoppedAtLimit reports whether the session's turn failed at a limit, and it can go on after that.
// One that shows a dialog about its limit is blocked instead, and only the person can answer it.
func (s *Session) StoppedAtLimit() bool {
	return s.State == Error && s.Reason == ReasonLimit && !s.Ended
}

// ResetOf returns when the limit that stopped agent resets, or zero if its CLI does not tell.
func (s *Snapshot) ResetOf(agent *Session) time.Time {
	if agent == nil || !agent.StoppedAtLimit() {
		return time.Time{}
	}
	var cause Limit
	for _, l := range s.LimitsOf(agent.Account()) {
		if l.UsedPercent < usedUpPercent || !l.spans(agent.Since) {
			continue
		}
		used, causeUsed := min(l.UsedPercent, 100), min(cause.UsedPercent, 100)
		if used > causeUsed || (used == causeUsed && l.ResetsAt.After(cause.ResetsAt)) {
			cause = l
		}
	}
	return cause.ResetsAt
}

// spans reports whether t lies in the window.
func (l Limit) spans(t time.Time) bool {
	length := time.Duration(l.WindowMinutes) * time.Minute
	return t.Before(l.ResetsAt) && (length <= 0 || l.ResetsAt.Sub(t) <= length+time.Minute)
}

// AtSameLimit reports whether one limit has stopped both sessions.
func (s *Snapshot) AtSameLimit(a, b *Session) bool {
	if !a.StoppedAtLimit() || !b.StoppedAtLimit() || a.Account() != b.Account() {
		return false
	}
	reset := s.ResetOf(a)
	if !reset.Equal(s.ResetOf(b)) {
		return false
	}
	// Some CLIs serve the models of several vendors from one folder.
	sameModelAndTime := a.Model == b.Model && a.Since.Sub(b.Since).Abs() <= sameStopWithin
	return !reset.IsZero() || sameModelAndTime
}

// LimitStop is the sessions that one limit has stopped. They share one alert.
type LimitStop struct {
	// Sessions start with the one that was asked about. There are none if no limit has stopped that.
	Sessions []*Session
	// ResetsAt is zero if the CLI does not tell.
	ResetsAt time.Time
}

// LimitStopOf returns the session with the given id, and all that are stopped at the same limit.
func (s *Snapshot) LimitStopOf(id string) LimitStop {
	first := s.Find(id)
	if first == nil || !first.StoppedAtLimit() {
		return LimitStop{}
	}
	stop := LimitStop{Sessions: []*Session{first}, ResetsAt: s.ResetOf(first)}
	for i := range s.Sessions {
		if other := &s.Sessions[i]; other != first && s.AtSameLimit(first, other) {
			stop.Sessions = append(stop.Sessions, other)
		}
	}
	return stop
}

// who is as in "agent-1", or "agent-1 and 4 more".
func (l LimitStop) who() message.Message {
	if len(l.Sessions) == 1 {
		return message.Plain(l.Sessions[0].ID)
	}
	return message.New("and_more", "{session} and {count} more", l.Sessions[0].ID, len(l.Sessions)-1)
}

// OffersContinue reports whether [OpContinueAtReset] has anything left to do.
func (l LimitStop) OffersContinue() bool {
	return !l.ResetsAt.IsZero() && slices.ContainsFunc(l.Sessions, (*Session).canContinueAtReset)
}

func (s *Session) canContinueAtReset() bool {
	return s.ContinueAt.IsZero() && slices.Contains(s.Can, OpContinue)
}
