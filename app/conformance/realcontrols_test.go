//go:build conformance

package conformance

import (
	"encoding/json"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestControls(t *testing.T) {
	onEach(t, withRelayed(providertest.CLIs()), func(t *testing.T, program string, cli *providertest.CLI) {
		owner := &sharedTB{TB: t}
		defer owner.end()
		var d *desk
		var running *providertest.Agent
		var passed []string
		for _, c := range controls {
			ok := t.Run(c.name, func(t *testing.T) {
				if owner.TB = t; d == nil {
					d, running = newDesk(owner, program, cli)
				}
				d.scenario = c.name
				c.play(d, running)
				d.holds(session.Outbox{})
				d.checkPrivacy()
				passed = append(passed, c.name)
			})
			if owner.TB = t; !ok {
				owner.end()
				d = nil
			}
		}
		if len(passed) == len(controls) {
			recordControls(t, cli, func(r *controlResults) { r.Passed = passed })
		}
	})
}

func newDesk(t testing.TB, program string, cli *providertest.CLI) (*desk, *providertest.Agent) {
	s := &stage{cli: cli, rig: newRig(t, program)}
	running := s.rig.Start(cli, providertest.Options{})
	return s.sitAt(running.Terminal), running
}

func recordControls(t *testing.T, cli *providertest.CLI, edit func(*controlResults)) {
	if !*record {
		return
	}
	r := readControls(t, cli)
	edit(&r)
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	save(t, controlsPath(cli), append(data, '\n'))
	savePages(t)
}
