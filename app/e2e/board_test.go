//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/hardware/boardtest"
	"agentdeck/providers/providertest"
)

func (r *rig) setDevice(port, more string) {
	r.Write(".config/agentdeck/config.toml", fmt.Appendf(nil, "[device]\nport = %q\n%s\n", port, more))
}

func (r *rig) awaitBoard(state session.BoardState) {
	r.T.Helper()
	r.Wait("the board to be "+string(state), func() bool { return r.Status().Board.State == state })
}

// awaitMirror waits until the OLED shows what the window would.
func (r *rig) awaitMirror(b *boardtest.Board) (p boardtest.Panel) {
	r.T.Helper()
	r.Wait("the OLED to show the deck", func() bool {
		p = b.Await("the panel", func(boardtest.Panel) bool { return true })
		return p.Lit && p.Frame == r.frame()
	})
	return p
}

func TestAnApprovalShowsOnTheOLEDAndABouncyPressFocusesItsPane(t *testing.T) {
	board, r := boardtest.New(t), newDesktop(t)
	r.setDevice(board.Port, "")
	agent, other := r.StandIn(providertest.Options{}), r.StandIn(providertest.Options{})
	r.attach("Terminal", other.Pane)
	clientPane := func() string { return strings.Join(r.viewedPanes(), " ") }
	r.StartApp("daemon")
	board.Plug()
	r.awaitBoard(session.BoardConnected)
	home := r.awaitMirror(board).Frame

	agent.Set(session.NeedsApproval)
	r.awaitPage(deck.PageAlert, "")
	if alert := r.awaitMirror(board).Frame; alert == home || clientPane() != other.Pane {
		t.Fatalf("before the press, tmux shows %s and the OLED\n%s", clientPane(), alert)
	}
	board.Press(4)
	r.Wait("the agent's pane to be focused", func() bool { return clientPane() == agent.Pane })
	if typed := agent.Typed(); typed != "" {
		t.Errorf("the press typed %q", typed)
	}

	board.Unplug()
	r.awaitBoard("")
}

func TestDeviceSettingsApplyOnSave(t *testing.T) {
	board, r := boardtest.New(t), newRig(t)
	board.Plug()
	r.setDevice(board.Port, "")
	r.StartApp("daemon")
	r.awaitMirror(board)
	r.setDevice(board.Port, "flip = true\ncontrast = 200")
	board.Await("the new settings", func(p boardtest.Panel) bool { return p.Lit && p.Flipped && p.Contrast == 200 })
	r.awaitMirror(board)

	r.setDevice("off", "")
	r.awaitBoard("")
	r.Wait("the port to be free", func() bool {
		return strings.Contains(r.RunProgram(r.Program, "device", "list", "--port", board.Port), "connected")
	})
}

func TestDeviceInstallWorksWhileTheAppHoldsThePort(t *testing.T) {
	board, r := boardtest.New(t), newRig(t)
	board.Patch("agentdeck.py", `VERSION = \d+`, "VERSION = 0")
	board.Plug()
	r.setDevice(board.Port, "")
	r.StartApp("daemon")
	r.awaitBoard(session.BoardOldFirmware)
	var listed []session.Board
	r.Must(json.Unmarshal([]byte(r.RunProgram(r.Program, "device", "list", "--json")), &listed))
	if len(listed) != 1 || listed[0].Port != board.Port || !strings.Contains(listed[0].Fix, "device install") {
		t.Errorf("listed %v", listed)
	}

	out, err := r.Command(r.Program, "device", "install", "--json").Output()
	r.Must(err)
	var installed session.Board
	if r.Must(json.Unmarshal(out, &installed)); installed.State != session.BoardConnected {
		t.Errorf("install printed %s", out)
	}
	r.awaitBoard(session.BoardConnected)
	r.awaitMirror(board)
}

func TestDeviceInstallAsksBeforeItReplacesAnotherProgram(t *testing.T) {
	board, r := boardtest.Foreign(t), newRig(t)
	board.Plug()
	out, err := r.Command(r.Program, "device", "install", "--port", board.Port).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "--yes") || board.Traffic().Interrupts != 0 {
		t.Fatalf("with no answer: %v: %s", err, out)
	}
	out, err = r.Command(r.Program, "device", "install", "--port", board.Port, "--yes").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "kept on it as main.py.bak") {
		t.Errorf("with --yes: %v: %s", err, out)
	}
}

func TestConnectHasTheBoardAtEveryReplug(t *testing.T) {
	board, r, far := boardtest.New(t), newRig(t), newRig(t)
	far.configure("deck.motion = false")
	far.StandIn(providertest.Options{})
	far.StartApp("daemon")
	far.AwaitState("claude-1", session.Idle)
	var bridge struct{ Address string }
	text, err := os.ReadFile(far.StatePath("bridge.json"))
	r.Must(err)
	r.Must(json.Unmarshal(text, &bridge))
	ownedBy := func(owner string) {
		t.Helper()
		r.Wait("the board to be used by "+owner, func() bool {
			return strings.HasSuffix(r.RunProgram(r.Program, "device", "list"), ", used by "+owner)
		})
	}

	r.setDevice(board.Port, "[bridge]\nport = 0")
	r.StartApp("daemon")
	board.Plug()
	r.awaitMirror(board)
	ownedBy("agentdeck")
	connect := r.Spawn("connect", bridge.Address, "--token-file", far.StatePath("bridge.json"))
	far.awaitMirror(board)
	r.awaitBoard(session.BoardYielded)
	localSessions := func() int {
		log, err := os.ReadFile(r.StatePath("agentdeck.log"))
		r.Must(err)
		return strings.Count(string(log), `state="connected`)
	}
	before := localSessions()
	for range 10 {
		board.Unplug()
		r.awaitBoard("")
		board.Plug()
		far.awaitMirror(board)
		r.awaitBoard(session.BoardYielded)
		ownedBy("agentdeck connect " + bridge.Address)
	}
	if sessions := localSessions() - before; sessions > 0 {
		t.Errorf("the local deck had the board %d times meanwhile", sessions)
	}

	connect.Stop()
	r.awaitMirror(board)
	ownedBy("agentdeck")
}
