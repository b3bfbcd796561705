package discover

import (
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
)

func TestAnOpenCallIsJudgedByTheProcessesBelowItsAgent(t *testing.T) {
	first := time.Now()
	second := first.Add(time.Minute)
	for name, c := range map[string]struct {
		evidence callEvidence
		silence  time.Duration
		want     callVerdict
	}{
		"a command that was only just called":   {callEvidence{immediate: true}, startWithin / 2, callRuns},
		"a command with no process":             {callEvidence{immediate: true}, startWithin, callWaits},
		"a server from before the calls":        {callEvidence{immediate: true, lastStart: first.Add(-time.Second)}, startWithin, callWaits},
		"a command with its process":            {callEvidence{immediate: true, lastStart: second.Add(time.Second)}, time.Hour, callRuns},
		"a command behind an earlier one":       {callEvidence{immediate: true, lastStart: first.Add(time.Second)}, time.Hour, callMayWait},
		"a command that may run in a container": {callEvidence{immediate: true, inContainer: true}, time.Hour, callMayWait},
		"another tool, at first":                {callEvidence{}, startWithin, callRuns},
		"another tool, in silence":              {callEvidence{}, silentAfter, callMayWait},
	} {
		var call openCall
		call.take(session.Claim{States: session.ToolOpen, At: first}, first)
		call.take(session.Claim{States: session.ToolOpen, At: second}, second)
		call.judge(c.evidence, second)
		call.judge(c.evidence, second.Add(c.silence))
		if call.verdict != c.want {
			t.Errorf("%s: got the verdict %d, want %d", name, call.verdict, c.want)
		}
	}
}

func TestACommandThatHasJustEndedIsNoWait(t *testing.T) {
	called := time.Now()
	var call openCall
	call.take(session.Claim{States: session.ToolOpen, At: called}, called)
	call.judge(callEvidence{immediate: true, lastStart: called.Add(time.Second)}, called.Add(time.Minute))
	call.judge(callEvidence{immediate: true}, called.Add(2*time.Minute))
	if call.verdict != callRuns {
		t.Errorf("its result had no time to be recorded, but the verdict is %d", call.verdict)
	}
}

// stateSink keeps the latest transcript claim and place.
type stateSink struct {
	Sink
	states  session.StateSet
	mayWait bool
}

func (s *stateSink) Post(u session.Update) {
	for _, c := range u.Claims {
		if c.Source == session.Transcript {
			s.states = c.States
		}
	}
	if u.Place != nil {
		s.mayWait = u.Place.MayBeWaiting
	}
}

func TestOnlyWhereNothingShowsADialogIsACallJudged(t *testing.T) {
	clis := catalog.Builtin()
	cli := clis.All()[slices.IndexFunc(clis.All(), func(cli *catalog.CLI) bool {
		_, ok := cli.Provider.(provider.Immediate)
		return ok
	})]
	command := cli.Provider.(provider.Immediate).ImmediateTools()[0]
	approval := session.SetOf(session.NeedsApproval)
	for name, c := range map[string]struct {
		tool     string
		terminal session.TerminalRef
		report   session.StateSet
		want     stateSink
	}{
		"a command":       {tool: command, want: stateSink{states: approval}},
		"another tool":    {tool: "fetch", want: stateSink{states: session.ToolOpen, mayWait: true}},
		"in a pane":       {tool: command, terminal: session.TerminalRef{Kind: "tmux"}, want: stateSink{states: session.ToolOpen}},
		"with its status": {tool: "fetch", report: session.SetOf(session.Running), want: stateSink{states: session.ToolOpen}},
	} {
		synctest.Test(t, func(t *testing.T) {
			sink := new(stateSink)
			d := New(nil, sink, slog.New(slog.DiscardHandler))
			d.Configure(Options{Catalog: clis})
			a := &agent{d: d, name: cli.Name, callChanged: wake.NewSignal(), place: session.Place{Terminal: c.terminal}}
			go a.watchCalls(t.Context())
			after := func(states session.StateSet) stateSink {
				a.post(session.Update{Claims: []session.Claim{
					{Source: session.Report, States: c.report},
					{Source: session.Transcript, States: states, Tool: c.tool, At: time.Now()},
				}})
				time.Sleep(time.Minute)
				a.mu.Lock()
				defer a.mu.Unlock()
				return *sink
			}
			if got := after(session.ToolOpen); got != c.want {
				t.Errorf("%s: got %+v, want %+v", name, got, c.want)
			}
			running := session.SetOf(session.Running)
			if got := after(running); got != (stateSink{states: running}) {
				t.Errorf("%s, once it has its result: got %+v", name, got)
			}
		})
	}
}
