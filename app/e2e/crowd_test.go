//go:build e2e && conformance && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/hardware/boardtest"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func TestSixRealCLIsAtOnceShowInTheWindowTheTrayAndOnTheBoard(t *testing.T) {
	board, d := boardtest.New(t), newDesktop(t)
	d.setDevice(board.Port, "")
	d.startPanel()
	notifications := d.startDunst()
	app := d.StartApp()
	board.Plug()
	d.awaitBoard(session.BoardConnected)

	var agents []*providertest.Agent
	clis := slices.DeleteFunc(providertest.CLIs(), func(cli *providertest.CLI) bool { return cli.Name != cli.Provider })[:6]
	for _, cli := range clis {
		dir := filepath.Join(d.Home, "shop-"+cli.Name)
		d.Must(os.Mkdir(dir, 0o700))
		agents = append(agents, d.Start(cli, providertest.Options{Dir: dir}))
		d.AwaitState(cli.Provider+"-1", session.Idle)
	}
	terminal := d.attach("Agents", d.Tmux("new-window", "-P", "-F", "#{pane_id}"))
	var turns []*mockmodel.Turn
	for i, agent := range agents {
		turns = append(turns, agent.Prompt(mockmodel.Bash))
		d.AwaitState(clis[i].Provider+"-1", session.NeedsApproval)
	}
	d.awaitIcon(approvalIcon)
	d.xdotool("windowmove", d.deckWindow(), 380, 80)
	d.activate(d.deckWindow())
	d.clickOn("Get started")
	d.read("Needs you")
	d.awaitMirror(board)
	d.screenshot("six-waiting")

	// The board's button 3 leads to each in turn, oldest first.
	for i, agent := range agents {
		id := clis[i].Provider + "-1"
		d.awaitPage(deck.PageAlert, id)
		d.awaitMirror(board)
		board.Press(4) // as it is wired
		d.awaitActive(terminal)
		d.Wait("the pane of "+id, func() bool { return slices.Equal(d.viewedPanes(), []string{agent.Pane}) })
		if _, err := os.Stat(turns[i].Proof); err == nil {
			t.Fatalf("%s ran its command before the person approved it", id)
		}
		clis[i].Approve(agent)
		d.AwaitState(id, session.Done)
	}
	defer d.screenshot("six-done")
	d.awaitFrame()
	d.CheckNoLeak(map[string]string{"notifications": fmt.Sprint(notifications.sent()), "output": app.Printed()})
}
