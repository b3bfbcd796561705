//go:build e2e && conformance && linux

package e2e

import (
	"fmt"
	"strconv"
	"syscall"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// openWindow is so many idle agents, with the window open. Its painting is done in software, on the CPU.
type openWindow struct {
	agents int
	// percent is what it may cost at rest.
	percent float64
}

func (o openWindow) measure(b *testing.B, t *table) {
	d := newDesktop(b)
	for range o.agents {
		d.StandIn(providertest.Options{})
	}
	app := d.StartApp()
	d.Await("every agent", func(s deck.Status) bool {
		return len(s.Sessions) == o.agents && s.Sessions[o.agents-1].State == session.Idle
	})
	d.awaitFrame()
	var took []time.Duration
	for range 5 {
		closing := d.windowProcess()
		d.xdotool("key", "alt+F4")
		d.Wait("the window's process to end", func() bool { return syscall.Kill(closing, 0) != nil })
		began := time.Now()
		d.Spawn() // a second start has the app show its window
		d.awaitFrame()
		took = append(took, time.Since(began))
	}
	pid := d.windowProcess()
	time.Sleep(6 * time.Second) // until it has settled into its place
	work := fmt.Sprintf("the window, %d idle agents", o.agents)
	t.add(work,
		figure{unit: "opens, ms", got: percentile(took, 50), target: 1000, baseline: none},
		figure{unit: "% of a core", got: d.share(sweep, app.Process.Pid, pid), target: o.percent, baseline: none},
		figure{unit: "MiB", got: d.mib(pid, "VmRSS"), target: none, baseline: none})
	if o.agents >= 100 { // fewer would not scroll for long enough
		t.add(work, figure{unit: "CPU for a notch of the wheel, ms", got: d.scrollCost(pid), target: none, baseline: none})
	}
}

// scrollCost turns the wheel slowly enough for each notch to be painted.
func (d *desktop) scrollCost(pid int) float64 {
	const notches, while, wheelDown = 50, 12 * time.Second, "5"
	area := d.bounds(d.deckWindow())
	d.xdotool("mousemove", area.Min.X+200, area.Max.Y-100)
	d.SpawnProgram("xdotool", "click", "--repeat", strconv.Itoa(notches), "--delay", "200", wheelDown)
	return d.share(while, pid) / 100 * ms(while) / notches
}

func (d *desktop) windowProcess() int {
	pid, err := strconv.Atoi(d.xdotool("getwindowpid", d.deckWindow()))
	d.Must(err)
	return pid
}
