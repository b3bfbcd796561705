package session

// Explanation says why a session is in its state.
type Explanation struct {
	Session Session
	// Claims are those in force, best first.
	Claims  []Claim
	Verdict Verdict
}
