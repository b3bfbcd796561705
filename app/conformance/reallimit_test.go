//go:build conformance

package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestLimit has one limit stop two agents, and continues them at its reset.
func TestLimit(t *testing.T) {
	clis := slices.DeleteFunc(plainCLIs(), func(cli *providertest.CLI) bool { return !cli.TellsWindows })
	onEach(t, clis, func(t *testing.T, program string, cli *providertest.CLI) {
		s := &stage{cli: cli, rig: newRig(t, program), scenario: "limit"}
		first := s.rig.Start(cli, providertest.Options{})
		second := s.rig.Start(cli, providertest.Options{})
		desks := []*desk{s.sitAt(first.Terminal), s.sitAt(second.Terminal)}
		desks[0].finishTurn(first)
		desks[1].finishTurn(second)

		outage := s.rig.Model.StartOutage(mockmodel.UsedUp)
		outage.ResetsAt = time.Now().Add(time.Minute).Truncate(time.Second)
		first.Prompt(mockmodel.Say)
		second.Prompt(mockmodel.Say)
		s.await(func(st *deck.Status) string {
			stop := st.LimitStopOf(desks[0].id)
			if len(stop.Sessions) != 2 || !stop.ResetsAt.Equal(outage.ResetsAt) || len(st.Alerts) != 1 {
				return fmt.Sprintf("want two sessions stopped until %v with one alert, got %+v and %+v", outage.ResetsAt, stop, st.Alerts)
			}
			return ""
		})
		if status := string(s.run("status")); strings.Count(status, "5-hour limit 100% used") != 1 {
			s.fail("want the account's window once in:\n%s", status)
		}

		desks[0].says("2 will continue at", "continue", "--at-reset")
		outage.End()
		s.awaitWithin(2*time.Minute, func(st *deck.Status) string {
			for _, d := range desks {
				if x := d.find(st); x.State != session.Done || x.Queued != 0 || x.Since.Before(outage.ResetsAt) {
					return fmt.Sprintf("want a turn that ended after %v, got %+v", outage.ResetsAt, x)
				}
			}
			return ""
		})
		s.checkPrivacy()
	})
}
