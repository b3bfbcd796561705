//go:build e2e && conformance && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// sizes are the usual number of agents, and ten times that.
var sizes = []int{6, 60}

// populate starts so many agents that have each done a turn's work, beside ten times as many past conversations.
func (r *rig) populate(agents int) {
	const past = `{"type":"user","cwd":%q,"timestamp":"2026-01-02T15:04:05Z","origin":{"kind":"human"},"message":{"content":"hello"}}` + "\n"
	for i := range 10 * agents {
		r.Write(fmt.Sprintf(".claude/projects/old%d/00000000-0000-4000-8000-%012d.jsonl", i%7, i), fmt.Appendf(nil, past, r.Dir))
	}
	for range agents {
		agent := r.StandIn(providertest.Options{})
		agent.Set(session.Running)
		agent.Work(10)
		agent.Set(session.Idle)
	}
}

func (r *rig) awaitAgents(count int) {
	r.Await("every agent", func(s deck.Status) bool { return len(s.Sessions) == count && s.Sessions[count-1].Tokens != nil })
}

// scaled holds what each piece of work took at each of the [sizes].
type scaled map[string][]figure

func (s scaled) add(work, unit string, got float64) {
	s[work] = append(s[work], figure{unit: unit, got: got, target: none, baseline: none})
}

// measureCommands times those commands that return at once.
func measureCommands(b *testing.B, t *table) {
	commands := []string{
		"status", "status --json", "status --format tmux", "explain claude-1", "frame", "press 2", "today", "history", "resume claude --list",
		"rename claude-1 x", "mute claude-1", "queue claude-1", "mail read", "delegate list", "fan list",
		"providers", "doctor", "config check", "integration status", "shell-init bash", "device list",
	}
	all := scaled{}
	for _, agents := range sizes {
		b.Run(fmt.Sprint(agents), func(b *testing.B) {
			r := newRig(b)
			r.populate(agents)
			r.StartApp("daemon")
			r.awaitAgents(agents)
			for _, command := range commands {
				var took []time.Duration
				for range 15 {
					cmd := r.Command(r.Program, strings.Fields(command)...)
					cmd.Env = append(cmd.Env, "PATH=/usr/bin:/bin") // or providers and doctor would time each real CLI's --version
					began := time.Now()
					out, err := cmd.CombinedOutput()
					took = append(took, time.Since(began))
					if err != nil && command != "doctor" { // which finds no desktop here
						b.Fatalf("%s: %v: %s", command, err, out)
					}
				}
				all.add(command, fmt.Sprintf("%d agents, ms", agents), percentile(took, 50))
			}
		})
	}
	for _, command := range commands {
		t.add("agentdeck "+command, all[command]...)
	}
}

// measureScreens has the CPU that the app and its window use in the two seconds after the keys that open each screen.
func measureScreens(b *testing.B, t *table) {
	const while = 2 * time.Second
	screens := []struct{ name, key, shows string }{
		{"Today", "ctrl+2", "Worked"},
		{"Settings", "ctrl+3", "Keep the window on top"},
		{"Sessions", "ctrl+1", "By urgency"},
		{"New", "ctrl+n", "Browse…"},
		{"Resume", "ctrl+r", "Back"},
	}
	all := scaled{}
	for _, agents := range sizes {
		b.Run(fmt.Sprint(agents), func(b *testing.B) {
			d := newDesktop(b)
			d.populate(agents)
			app := d.StartApp()
			d.awaitAgents(agents)
			d.awaitFrame()
			d.activate(d.deckWindow())
			window := d.windowProcess()
			time.Sleep(6 * time.Second) // until it has settled into its place
			for _, s := range screens {
				d.SpawnProgram("xdotool", "sleep", "0.1", "key", s.key)
				all.add(s.name, fmt.Sprintf("%d agents, ms of CPU", agents), d.share(while, app.Process.Pid, window)/100*ms(while))
				d.read(s.shows)
			}
		})
	}
	for _, s := range screens {
		t.add("the window opens "+s.name, all[s.name]...)
	}
}
