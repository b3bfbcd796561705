package apptest

import (
	"encoding/json"
	"fmt"
	"time"

	"agentdeck/core/history"
)

// AtNoon puts the rig in a time zone where it is about noon, so that no test spans two days.
func (r *Rig) AtNoon() {
	r.Setenv("TZ", fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)) // these names count westward
}

// Today returns what agentdeck today prints.
func (r *Rig) Today() history.Report {
	r.T.Helper()
	var report history.Report
	r.decode(&report, "today", "--json")
	return report
}

// History returns what agentdeck history prints.
func (r *Rig) History(args ...string) []history.SessionReport {
	r.T.Helper()
	var sessions []history.SessionReport
	r.decode(&sessions, append([]string{"history", "--json"}, args...)...)
	return sessions
}

// decode runs a command that must print JSON, and may warn of a host that is left out.
func (r *Rig) decode(into any, args ...string) {
	r.T.Helper()
	stdout, stderr, err := r.Try(args...)
	if err != nil {
		r.T.Fatalf("agentdeck %v: %v: %s", args, err, stderr)
	}
	r.Must(json.Unmarshal([]byte(stdout), into))
}
