package session

import (
	"slices"
	"time"

	"agentdeck/core/message"
)

const (
	// WarnPercent is how full a limit's window is when the person is warned of it.
	WarnPercent = 90
	// unknownWindow is how long a reading is believed that tells neither its reset nor its window's length.
	unknownWindow = 24 * time.Hour
)

// Account is one sign-in of a CLI. AgentDeck reads no credential, so it tells accounts apart by the CLI's folder.
type Account struct {
	Provider string `json:"provider"`
	Host     string `json:"host"`
	// Home is as in [Place].
	Home string `json:"home,omitempty"`
}

// Account returns the account that the session runs under.
func (s *Session) Account() Account { return Account{Provider: s.Provider, Host: s.Host, Home: s.Home} }

// String is as in "agent", "agent@build" or "agent (/home/me/.agent-work)".
func (a Account) String() string {
	name := a.Provider
	if a.Host != Local && a.Host != "" {
		name += "@" + a.Host
	}
	if a.Home != "" {
		name += " (" + PrintablePath(a.Home) + ")"
	}
	return name
}

// AccountLimit is one window of one account.
type AccountLimit struct {
	Account
	Limit
}

// Limits lists the windows of every account that has a session, by the account's newest reading.
func (s *Snapshot) Limits() []AccountLimit {
	var limits []AccountLimit
	for i := range s.Sessions {
		account := s.Sessions[i].Account()
		listed := slices.ContainsFunc(limits, func(l AccountLimit) bool { return l.Account == account })
		if listed || len(s.Sessions[i].Limits) == 0 {
			continue
		}
		for _, l := range s.LimitsOf(account) {
			limits = append(limits, AccountLimit{Account: account, Limit: l})
		}
	}
	return limits
}

// LimitsOf returns the newest reading that any session has of the account's windows.
func (s *Snapshot) LimitsOf(account Account) []Limit {
	var newest []Limit
	for i := range s.Sessions {
		other := &s.Sessions[i]
		if len(other.Limits) == 0 || other.Account() != account {
			continue
		}
		if newest == nil || other.Limits[0].At.After(newest[0].At) {
			newest = other.Limits
		}
	}
	return newest
}

// Name is as in "5-hour limit" or "7-day limit".
func (l Limit) Name() string { return l.Called().Text }

// Called is [Limit.Name] with a code.
func (l Limit) Called() message.Message {
	const hour, day = 60, 24 * 60
	switch {
	case l.WindowMinutes <= 0:
		return message.New("rate_limit", "rate limit")
	case l.WindowMinutes%day == 0:
		return message.New("day_limit", "{count}-day limit", l.WindowMinutes/day)
	case l.WindowMinutes%hour == 0:
		return message.New("hour_limit", "{count}-hour limit", l.WindowMinutes/hour)
	}
	return message.New("minute_limit", "{count}-minute limit", l.WindowMinutes)
}

// Percent rounds down, so that 100 means used up.
func (l Limit) Percent() int { return int(max(0, min(l.UsedPercent, 999))) }

// Expires returns when the reading stops being true at the latest. What is used after that is unknown, and not zero.
func (l Limit) Expires() time.Time {
	switch {
	case !l.ResetsAt.IsZero():
		return l.ResetsAt
	case l.WindowMinutes > 0:
		return l.At.Add(time.Duration(l.WindowMinutes) * time.Minute)
	}
	return l.At.Add(unknownWindow)
}

// NearlyUsed reports whether the window is known to stand at [WarnPercent] or over.
func (l Limit) NearlyUsed(now time.Time) bool {
	return l.UsedPercent >= WarnPercent && now.Before(l.Expires())
}

// ClockTime writes t in now's time zone: "15:04" on the same day, and otherwise "Jan 2 15:04".
func ClockTime(t, now time.Time) string {
	t = t.In(now.Location())
	if t.Year() == now.Year() && t.YearDay() == now.YearDay() {
		return t.Format("15:04")
	}
	return t.Format("Jan 2 15:04")
}
