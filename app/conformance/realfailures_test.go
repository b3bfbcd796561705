//go:build conformance

package conformance

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// longestRetries is more than a CLI that gives up goes on retrying one request.
const longestRetries = 5 * time.Minute

// TestFailures has the model fail in each way until the CLI gives up, and once only until it retries.
func TestFailures(t *testing.T) {
	onEach(t, failureCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		var mu sync.Mutex // guards shown
		shown := map[string]string{}
		run := func(name string, play func(*desk, *providertest.Agent) string) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := &stage{cli: cli, rig: newRig(t, program), scenario: name}
				if cli.Integrated {
					s.integrate()
				}
				a := s.rig.Start(cli, providertest.Options{FewRetries: true})
				d := s.sitAt(a.Terminal)
				d.finishTurn(a)
				result := play(d, a)
				d.checkPrivacy()
				mu.Lock()
				defer mu.Unlock()
				shown[name] = result
			})
		}
		for _, f := range failures {
			run(string(f.failure), func(d *desk, a *providertest.Agent) string {
				if slices.Contains(cli.Endless, f.failure) {
					return d.retryTurn(a, f.failure)
				}
				return d.failTurn(a, f)
			})
		}
		retried := mockmodel.Dropped
		if cli.HidesRetries { // only the mock can tell, and not every such CLI retries that
			retried = mockmodel.RateLimited
		}
		run(retryRow, func(d *desk, a *providertest.Agent) string { return d.retryTurn(a, retried) })
		t.Cleanup(func() { recordFailures(t, cli, shown) })
	})
}

// finishTurn runs a turn to its end, which must have no reason and no retry left over from earlier ones.
func (d *desk) finishTurn(a *providertest.Agent) {
	turn := a.Prompt(mockmodel.Say)
	d.rig.Wait("the model to reply", func() bool { return turn.Served().Replies > 0 })
	d.until("done", func(x *session.Session) bool { return x.State == session.Done && x.Reason == "" && !x.Retrying })
}

// failTurn wants one alert, when the CLI gives up, with the right reason or with none. It returns the session's label.
func (d *desk) failTurn(a *providertest.Agent, f failureCase) string {
	outage := d.rig.Model.StartOutage(f.failure)
	began := time.Now()
	a.Prompt(mockmodel.Say)
	stopped := func(x *session.Session) bool { return x.State == session.Error || x.State.Blocked() }
	history := d.awaitWithin(longestRetries, func(st *deck.Status) string {
		if !stopped(d.find(st)) {
			return "the CLI has not given up"
		}
		return ""
	})
	time.Sleep(dwell)
	history = append(history, d.deck.take()...)
	got := d.find(&history[len(history)-1])

	want := f.reason
	if slices.Contains(d.cli.Untold, f.failure) {
		want = session.ReasonOther.In(got.State)
	}
	if !stopped(got) || got.Reason != want || got.Retrying {
		d.fail("it is %s with the reason %q, want %q", got.State, got.Reason, want)
	}
	rings := ringsSince(history, began)
	if len(rings) != 1 {
		d.fail("want one alert, got %+v", rings)
	}
	if f.failure == mockmodel.UsedUp && d.cli.TellsWindows {
		d.until("with a full five-hour window", func(x *session.Session) bool {
			return slices.ContainsFunc(x.Limits, func(l session.Limit) bool {
				return l.WindowMinutes == 300 && l.UsedPercent == 100 && l.ResetsAt.Equal(outage.ResetsAt) && l.At.After(began)
			})
		})
	}

	outage.End()
	if got.State == session.Error {
		d.finishTurn(a)
	}
	return got.Label()
}

// retryTurn wants RETRYING and no alert while requests fail, and done once the model has answered after all.
func (d *desk) retryTurn(a *providertest.Agent, failure mockmodel.Failure) string {
	outage := d.rig.Model.StartOutage(failure)
	began := time.Now()
	a.Prompt(mockmodel.Say)
	history := d.await(func(st *deck.Status) string {
		x := d.find(st)
		retrying := x.Retrying || d.cli.HidesRetries && outage.Refused() > 0
		if x.State != session.Running || !retrying {
			return "it is not shown to be retrying"
		}
		return ""
	})
	label := d.find(&history[len(history)-1]).Label()
	outage.End()
	history = append(history, d.awaitWithin(longestRetries, func(st *deck.Status) string {
		if x := d.find(st); x.State != session.Done || x.Retrying {
			return "the turn has not finished"
		}
		return ""
	})...)
	rings := ringsSince(history, began)
	if len(rings) != 1 || rings[0].Kind != session.Done {
		d.fail("want only the alert of the finished turn, got %+v", rings)
	}
	return label
}

// ringsSince lists the alerts that have asked for a notification since a time, each once.
func ringsSince(history []deck.Status, since time.Time) []session.Alert {
	var rings []session.Alert
	for _, st := range history {
		for _, alert := range st.Alerts {
			known := slices.ContainsFunc(rings, func(a session.Alert) bool { return a.Ring.Equal(alert.Ring) })
			if alert.Ring.After(since) && !known {
				rings = append(rings, alert)
			}
		}
	}
	return rings
}

// recordFailures saves what was shown, beside what earlier runs showed of the failures that this one left out.
func recordFailures(t *testing.T, cli *providertest.CLI, shown map[string]string) {
	if !*record || t.Failed() {
		return
	}
	all := readFailures(t, cli)
	maps.Copy(all, shown)
	data, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	save(t, failuresPath(cli), append(data, '\n'))
	save(t, statesPage, withFailureTable(t))
}

// TestTaskFailures wants the same reasons of a delegated task, for the failures at which every CLI gives up within seconds.
func TestTaskFailures(t *testing.T) {
	onEach(t, taskCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		d := &delegator{stage: &stage{cli: cli, rig: apptest.New(t, program)}}
		d.env = append(d.rig.Headless(cli), "CLAUDE_CODE_MAX_RETRIES=1")
		d.watch()
		for failure, want := range map[mockmodel.Failure]session.Reason{
			mockmodel.Unauthorized: session.ReasonAuth,
			mockmodel.TooLong:      session.ReasonContext,
		} {
			if cli.UntoldInTasks || slices.Contains(cli.Untold, failure) {
				want = session.ReasonOther
			}
			outage := d.rig.Model.StartOutage(failure)
			turn := d.begin("", mockmodel.Say)
			d.ask("", "wait", taskName, "--timeout", longestRetries.String())
			d.listed(func(x *session.Session) bool { return x.Reason == want }, "failed with "+string(want))
			info := d.result(turn, session.Error)
			d.want(info.Reason == want, "%s gave %+v", failure, info)
			outage.End()
		}
		d.checkPrivacy()
	})
}

// TestExits ends each CLI in mid-turn. Only one that was killed has crashed.
func TestExits(t *testing.T) {
	clis := slices.DeleteFunc(failureCLIs(), func(cli *providertest.CLI) bool { return cli.Outlives })
	onEach(t, clis, func(t *testing.T, program string, cli *providertest.CLI) {
		run := func(name string, wantCrash bool, end func(*providertest.Agent)) {
			t.Run(name, func(t *testing.T) {
				s := &stage{cli: cli, rig: newRig(t, program), scenario: name}
				a := s.rig.Start(cli, providertest.Options{})
				d := s.sitAt(a.Terminal)
				d.hold(a, mockmodel.Slow)
				end(a)
				s.agents = nil // a failure can show no screen of it
				var got *session.Session
				d.await(func(st *deck.Status) string {
					got = d.find(st)
					if got != nil && !got.Ended {
						return "it is still alive"
					}
					return ""
				})
				crashed := got != nil && got.Reason == session.ReasonCrashed
				if crashed != wantCrash {
					d.fail("it is left as %+v", got)
				}
			})
		}
		if !cli.FailsOnHangup {
			run("closed", false, func(a *providertest.Agent) { a.Close() })
		}
		run("killed", true, func(a *providertest.Agent) {
			if cli.EndWorker != nil {
				cli.EndWorker(a)
			}
			a.Kill()
		})
	})
}
