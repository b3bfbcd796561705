//go:build e2e

package app

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// The daemon gets a user namespace of its own, whose limits bind nothing else.
func TestFaultExhaustedWatches(t *testing.T) {
	for _, limit := range []string{"max_inotify_watches", "max_inotify_instances"} {
		t.Run(limit, func(t *testing.T) {
			u := newUser(t)
			u.knowRobo()
			daemon := u.Command("sh", "-c", "echo 0 >/proc/sys/user/"+limit+" && exec agentdeck daemon")
			daemon.SysProcAttr = &syscall.SysProcAttr{
				Cloneflags:  syscall.CLONE_NEWUSER,
				UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
				GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
			}
			u.Tmux("start-server")
			u.Configure(fmt.Sprintf("[tmux]\nsockets = [%q]", u.Socket)) // it has another uid there
			u.Background(daemon)
			u.Sees("")
			agent := u.StandIn(providertest.Options{Open: u.Bare})
			u.Sees("claude-1:idle")
			u.rings(agent, session.NeedsApproval)
			u.rings(agent, session.Done)
			robo := u.Puppet(providertest.Options{}, "robo")
			robo.Show("robo", ">")
			u.Sees("claude-1:done robo-1:idle")
			robo.Show("robo", "Allow? y/n")
			u.alertOf("robo-1", session.NeedsApproval)
			u.Configure("typo = 1")
			u.seesProblem("typo")
		})
	}
}
