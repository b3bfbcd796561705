package terminal

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

func TestKeysBecomePressesAndHolds(t *testing.T) {
	for typed, want := range map[string]string{
		"1234":                     "[{1 tap} {2 tap} {3 tap} {4 tap}]",
		"h33":                      "[{3 hold} {3 tap}]",
		"hx3 05":                   "[{3 tap}]",
		"\x1b[3~\x1b[1;2A\x1b[14~": "[]",
		"\x1b[200~44 q\x1b[201~2":  "[{2 tap}]",
		"1q2":                      "[{1 tap}]",
		"\x1bq2":                   "[]",
		"\x1b[\x032":               "[]",
	} {
		var presses []string
		for e := range edges(bufio.NewReader(strings.NewReader(typed))) {
			presses = append(presses, fmt.Sprintf("{%d %s}", e.Button, e.Motion))
		}
		if got := fmt.Sprint(presses); got != want {
			t.Errorf("%q gave %s, want %s", typed, got, want)
		}
	}
}

func TestOnlyChangedRowsAreDrawn(t *testing.T) {
	var v deck.View
	before := layout(&v, 80, 24)
	if out := repaint(before, layout(&v, 80, 24)); out != "" {
		t.Errorf("an unchanged deck drew %q", out)
	}
	v.Frame[0] = 1
	if out := repaint(before, layout(&v, 80, 24)); strings.Count(out, "\x1b[K") != 1 {
		t.Errorf("one pixel drew %q", out)
	}
}

func TestLogHasALineForEachChange(t *testing.T) {
	agent := func(state session.State, tool string) []session.Session {
		return []session.Session{{ID: "agent-1", State: state, Activity: tool, Facts: session.Facts{Title: "fix\x1b[2Jlogin"}}}
	}
	var got []string
	var last *session.Snapshot
	for _, s := range []session.Snapshot{
		{},
		{Sessions: agent(session.Running, "")},
		{Sessions: agent(session.Running, "Read")},
		{Sessions: agent(session.NeedsApproval, "Bash"), Problems: []string{"bad\nconfig"}},
		{Problems: []string{"bad\nconfig"}},
	} {
		got, last = append(got, changes(last, &s)...), &s
	}
	want := []string{"waiting for agents", "agent-1 RUNNING · fix\ufffd[2Jlogin", "agent-1 NEEDS APPROVAL · Bash · fix\ufffd[2Jlogin", "problem: bad config", "agent-1 ended"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
