package session

import (
	"cmp"
	"slices"
	"time"
)

const (
	// dialogGrace is how long a dialog may linger on screen after its answer.
	dialogGrace = 2 * time.Second
	// stallAfter is how long the state running is believed with no sign of life and no proof.
	stallAfter = 30 * time.Second
)

// Verdict is the state that the evidence supports.
type Verdict struct {
	State State `json:"state"`
	// Source made the best-ranked claim that stands.
	Source Source `json:"source"`
	// Decider made the last choice within that claim, and At is its time.
	Decider Source    `json:"decider"`
	At      time.Time `json:"at,omitzero"`
	Tool    string    `json:"tool,omitempty"`
	// Failure and Retrying are those of the best claim that gives them, and agrees with the state.
	Failure  Reason `json:"failure,omitempty"`
	Retrying bool   `json:"retrying,omitempty"`
	// Reason says why the winner won.
	Reason string `json:"reason"`
}

// Resolve ranks the evidence. If the verdict can change by time alone, recheck
// says when; otherwise it is zero.
func (e *Evidence) Resolve(now time.Time) (v Verdict, recheck time.Time) {
	claims := e.Claims()
	if len(claims) == 0 {
		return Verdict{Source: Detect, Decider: Detect, Reason: "no source has an opinion"}, recheck
	}
	v = rank(claims)
	dialog := slices.IndexFunc(claims, Claim.isDialog)
	switch {
	case dialog >= 0 && !v.State.Blocked():
		v, recheck = e.yieldToDialog(v, claims[dialog:], now)
	case v.State == Running:
		v, recheck = e.stall(v, claims, now)
	}
	if v.State == Running || v.State.Blocked() {
		if i := slices.IndexFunc(claims, func(c Claim) bool { return c.Tool != "" }); i >= 0 {
			v.Tool = claims[i].Tool
		}
	}
	return v.withFailure(claims), recheck
}

// withFailure adds what the claims that agree with the state say of a failed request.
func (v Verdict) withFailure(claims []Claim) Verdict {
	for _, c := range claims {
		if !c.States.Has(v.State) {
			continue
		}
		v.Failure = cmp.Or(v.Failure, c.Failure)
		if c.Retrying && v.State == Running {
			v.Retrying = true
		}
	}
	return v
}

// rank lets the best claim decide, and each weaker one choose within what is left.
func rank(claims []Claim) Verdict {
	best := claims[0]
	states := best.States
	decider := best
	for _, c := range claims[1:] {
		if both := states & c.States; both != 0 && both != states {
			states = both
			decider = c
		}
	}
	v := Verdict{State: states.leastAssuming(), Source: best.Source, Decider: decider.Source, At: decider.At}
	v.Reason = best.Source.String() + " ranks highest"
	if decider.Source != best.Source {
		v.Reason += ", and " + decider.Source.String() + " chose within its claim"
	}
	return v
}

// yieldToDialog lets a visible dialog, the first of the claims, beat a stronger verdict.
// One that is older than the verdict may only be lingering, so it must last a little longer.
func (e *Evidence) yieldToDialog(v Verdict, claims []Claim, now time.Time) (Verdict, time.Time) {
	stale := v.At.Add(dialogGrace)
	changed := e.changedAt[v.Decider]
	if changed.After(v.At) && !Ahead(changed, now) {
		stale = changed.Add(dialogGrace)
	}
	mayLinger := !later(claims[0].At, v.At, now) && !Ahead(v.At, now)
	if mayLinger && now.Before(stale) {
		return v, stale
	}
	beaten := v.State
	v = rank(claims)
	v.Reason = "a dialog visible now beats a stronger " + beaten.String()
	return v, time.Time{}
}

// stall turns the state running into unknown once the agent has been silent for too long, unless a claim still proves it.
func (e *Evidence) stall(v Verdict, claims []Claim, now time.Time) (Verdict, time.Time) {
	if slices.ContainsFunc(claims, provesRunning) {
		return v, time.Time{}
	}
	last := e.LastActivity
	for _, c := range claims {
		if c.At.After(last) && !Ahead(c.At, now) {
			last = c.At
		}
	}
	stalled := last.Add(stallAfter)
	if now.Before(stalled) {
		return v, stalled
	}
	return Verdict{Source: Stall, Decider: Stall, At: stalled, Reason: "30 s of silence, and nothing still proves running"}, time.Time{}
}

// provesRunning reports whether c would be withdrawn if the turn had stopped.
func provesRunning(c Claim) bool {
	return c.Source != Transcript && !c.Once && c.States.leastAssuming() == Running
}
