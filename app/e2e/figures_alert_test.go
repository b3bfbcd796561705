//go:build e2e && conformance && linux

package e2e

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// How many dialogs are timed after a spinner, and after heavy streaming.
const plainDialogs, streamedDialogs = 20, 5

// asker is an agent that opens dialogs.
type asker struct {
	name, pane, dialog string
	// ask starts work that ends in a dialog, and dismiss brings the agent back to rest.
	ask     func(streaming bool)
	dismiss func()
}

// thinking varies, so that dialogs fall on no timer's beat.
func thinking() time.Duration { return 200*time.Millisecond + rand.N(200*time.Millisecond) }

func measureRealAlerts(b *testing.B, t *table) {
	plain := slices.DeleteFunc(providertest.CLIs(), func(c *providertest.CLI) bool { return c.Integrated })
	for _, cli := range append(plain, providertest.Relayed()...) {
		b.Run(cli.Name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			r := newRig(b)
			agent := r.Start(cli, providertest.Options{})
			ask := func(streaming bool) {
				keyword := mockmodel.Bash
				if streaming {
					keyword = mockmodel.FloodBash
				}
				turn, begun := agent.Turn(keyword), make(chan struct{})
				go turn.After(func() {
					<-begun
					time.Sleep(thinking())
				})
				defer close(begun)
				agent.Submit(turn.Prompt)
			}
			r.timeAlerts(t, asker{cli.Name, agent.Pane, cli.Dialog, ask, func() { cli.Deny(agent) }})
		})
	}
}

const roboRules = `name = "robo"
[process]
names = ["robo"]
[[screen]]
name = "approval"
state = "needs_approval"
all = ['Allow\? y/n']
[[screen]]
name = "prompt"
state = "idle"
all = ['ready>']
`

// measureScreenAlerts has an agent that tells nothing but by its screen, with a dialog as large as a real one's smallest.
func measureScreenAlerts(b *testing.B, t *table) {
	r := newRig(b)
	r.Write(".config/agentdeck/rules/robo.toml", []byte(roboRules))
	robo := r.Puppet(providertest.Options{}, "robo")
	dismiss := func() { robo.Show("robo", "ready>") }
	dismiss()
	ask := func(streaming bool) {
		frame, every, length := "\r✻ Working", 100*time.Millisecond, thinking()
		if streaming {
			frame, every, length = strings.Repeat("streamed words ", 20)+"\r\n", 10*time.Millisecond, time.Second+thinking()
		}
		robo.Show("robo", "")
		for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(min(every, time.Until(end))) {
			robo.Print(frame)
		}
		robo.Show("robo", strings.Repeat(strings.Repeat("─", 90)+"\n", 4)+"Allow? y/n")
	}
	r.timeAlerts(t, asker{"a screen alone", robo.Pane, `Allow\? y/n`, ask, dismiss})
}

// timeAlerts times dialogs from their painting until a follower has the alert, and until the baseline has captured them.
func (r *rig) timeAlerts(t *table, a asker) {
	dialog := regexp.MustCompile(a.dialog)
	capture := r.camera(a.pane)
	alerted, captured := newOnset(), newOnset()
	var resting atomic.Bool
	r.StartApp("daemon")
	r.follow(func(s *deck.Status) {
		resting.Store(len(s.Sessions) == 1 && session.AtRest.Has(s.Sessions[0].State))
		if slices.ContainsFunc(s.Alerts, func(alert session.Alert) bool { return alert.Kind.Blocked() }) {
			alerted.note()
		}
	})
	r.startBaseline(writerFunc(func(screens []byte) {
		if dialog.Match(screens) {
			captured.note()
		}
	}))
	var ours, baseline []time.Duration
	for i := range plainDialogs + streamedDialogs {
		r.Wait(a.name+" to rest", func() bool { return resting.Load() && !dialog.Match(capture()) })
		alerted.forget()
		captured.forget()
		painted := r.paintingOf(dialog, capture, func() { a.ask(i >= plainDialogs) })
		// A CLI may say that it asks before it paints.
		ours = append(ours, max(0, r.awaitOnset("the alert", alerted).Sub(painted)))
		baseline = append(baseline, r.awaitOnset("the baseline", captured).Sub(painted))
		a.dismiss()
	}
	at := func(unit string, from, to, p int, target float64) figure {
		return figure{unit: unit, got: percentile(ours[from:to], p), target: target, baseline: percentile(baseline[from:to], p)}
	}
	t.add("dialog to alert, "+a.name,
		at("p95", 0, plainDialogs, 95, 50), at("worst", 0, plainDialogs, 100, 300), at("streaming, ms", plainDialogs, len(ours), 100, 300))
}

// paintingOf calls cause, and returns the last moment at which the dialog provably did not show.
func (r *rig) paintingOf(dialog *regexp.Regexp, capture func() []byte, cause func()) time.Time {
	painted := newOnset()
	go func() {
		for absent := time.Now(); ; time.Sleep(4 * time.Millisecond) {
			asked := time.Now()
			if dialog.Match(capture()) {
				painted <- absent
				return
			}
			absent = asked
		}
	}()
	cause()
	return r.awaitOnset("the dialog", painted)
}
