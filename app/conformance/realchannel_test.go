//go:build conformance

package conformance

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	psnet "github.com/shirou/gopsutil/v4/net"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestLaunchChannel starts OpenCode in each mode, and then with its plugin installed too. A draft
// in its box would stop any keystroke, so a prompt that arrives has come through its API.
func TestLaunchChannel(t *testing.T) {
	clis := slices.DeleteFunc(plainCLIs(), func(cli *providertest.CLI) bool { return cli.Provider != "opencode" })
	onEach(t, clis, func(t *testing.T, program string, cli *providertest.CLI) {
		s := &stage{cli: cli, rig: apptest.New(t, program)}
		s.rig.Careless(cli)
		s.rig.Tmux("set", "-g", "default-size", "100x30")
		s.rig.Append(configFile, []byte("allow_auto = true\n"))
		s.watch()
		for _, mode := range []string{"safe", "auto"} {
			d, a := s.launch("new", cli.Provider, "--dir", s.rig.Dir, "--mode", mode, "--yes")
			d.promptsPastADraft(a)
			d.closedToOthers()
			d.closes()
		}

		s.rig.Append(configFile, []byte("inbox.hold = ['opencode']\n"))
		s.rig.Run("config", "apply", "--yes")
		d, a := s.launch("new", cli.Provider, "--dir", s.rig.Dir)
		d.completes(a, mockmodel.Say, 1, mockmodel.Ledger{})
		turn := a.Prompt(mockmodel.Bash)
		d.answerHeld("touch "+filepath.Base(turn.Proof), "1", "Allow once")
		d.rig.Wait("the command to run", func() bool { return ran(turn.Proof) })
		d.is(session.Done)
		s.checkPrivacy()
	})
}

func (d *desk) promptsPastADraft(a *providertest.Agent) {
	const draft = "half a thought"
	d.completes(a, mockmodel.Say, 1, mockmodel.Ledger{})
	a.Type(draft)
	turn := a.Turn(mockmodel.Say)
	d.says("", "queue", turn.Prompt)
	d.rig.Wait("the prompt to arrive", func() bool { return turn.Served().Replies == 1 })
	d.is(session.Done)
	if screen := a.Screen(); !strings.Contains(screen, draft) || strings.Contains(screen, "lugin") {
		d.fail("the draft has gone, or it speaks of a plugin")
	}
}

// closedToOthers wants each port that the agent or its children listen on to ask for a password.
func (d *desk) closedToOthers() {
	for _, pid := range append(proc.Children(d.PID), d.PID) {
		sockets, _ := psnet.ConnectionsPid("tcp", int32(pid)) // a child may have ended
		for _, socket := range sockets {
			if socket.Status != "LISTEN" {
				continue
			}
			response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/api/session", socket.Laddr.Port))
			d.rig.Must(err)
			response.Body.Close()
			if response.StatusCode != http.StatusUnauthorized {
				d.fail("its port %d answers anyone with %s", socket.Laddr.Port, response.Status)
			}
		}
	}
}
