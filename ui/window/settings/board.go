//go:build !darwin || cgo

package settings

import (
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

// stepEvery is how often an install is asked how far it is.
const stepEvery = 200 * time.Millisecond

// boardPane lists the boards, and installs the firmware.
type boardPane struct {
	*pane
	boards   *kit.Slot[[]session.Board]
	progress *kit.Meter
	percent  int
	step     *kit.Wrapped
	// commands are the pane's own buttons, and installs those of the boards. All are disabled during an install.
	commands, installs []*kit.Button
	// seen is the status's board when the list was asked for.
	seen session.Board
	// asked is set while this pane's own install is under way, and following while its steps are shown.
	asked, following bool
}

func (p *pane) board() []fyne.CanvasObject {
	b := &boardPane{pane: p, progress: kit.NewMeter(), step: kit.NewWrapped(p.Tr("Looking…"), kit.Muted), seen: p.Status.Board}
	b.progress.Hide()
	b.boards = kit.NewSlot(b.rows)
	p.followers = append(p.followers, func() {
		if p.Status.Board != b.seen && !b.following {
			b.list(false)
		}
	})
	b.commands = []*kit.Button{p.Button(p.Tr("Look again"), "", func() { b.list(true) }), p.Button(p.Tr("Set up a new board…"), "", b.setUp)}
	b.list(true)
	b.follow() // an install may have been begun before the pane was left

	controller := p.Segments([]kit.Option{{Value: "ssd1306", Label: "SSD1306"}, {Value: "sh1106", Label: "SH1106"}}, func(value string) {
		p.edit(local.Edit{Key: local.KeyBoardController, Text: value}, "", p.failUnlessNil)
	})
	p.withConfig(func(c *local.Config) { controller.Show(c.BoardController) })
	return []fyne.CanvasObject{
		heading(p.Tr("USB board")),
		explanation(p.Tr("A small USB gadget that you build from an RP2040 board can put the display and its four keys on your desk. AgentDeck works without one.")),
		b.boards.Object, b.progress, b.step,
		kit.Across(b.commands[0], b.commands[1]),
		heading(p.Tr("Its display")),
		kit.Rows(
			field(p.Tr("Display chip"), controller.Object, kit.NewText(p.Tr("If the picture is garbled, try the other."), kit.Small)),
			p.configCheck(p.Tr("Turn the picture upside down"), "", local.KeyFlipBoard, func(c *local.Config) bool { return c.FlipBoard })),
	}
}

// list reads the boards. It leaves the outcome of an install in view, unless the person has asked afresh.
func (b *boardPane) list(afresh bool) {
	b.seen = b.Status.Board
	kit.Call(b.Env, local.Boards, protocol.None{}, func(boards []session.Board, err error) {
		b.boards.Show(boards)
		b.enable()
		if err != nil || afresh && b.progress.Hidden {
			b.fail(err) // with none, that clears the line
		}
	})
}

func (b *boardPane) enable() {
	for _, button := range slices.Concat(b.commands, b.installs) {
		button.SetEnabled(!b.asked && b.progress.Hidden)
	}
}

func (b *boardPane) fail(err error) { b.step.Set(b.Error(err), kit.Body.In(theme.ColorNameError)) }

func (b *boardPane) rows(boards []session.Board) fyne.CanvasObject {
	b.installs = nil
	if len(boards) == 0 {
		return kit.Rows(kit.NewWrapped(b.Tr("No board is plugged in."), kit.Body))
	}
	var rows []fyne.CanvasObject
	for _, found := range boards {
		install := b.Button(b.Tr("Install the firmware"), "", func() { b.install(local.BoardInstall{Port: found.Port}) })
		b.installs = append(b.installs, install)
		advice := b.Phrase(found.Fix)
		switch found.State {
		case session.BoardBootsel:
			install.OnTapped = b.setUp
			advice = ""
		case session.BoardOldFirmware:
			install.Kind = kit.Primary
			advice = ""
		}
		title := b.Tr("{port}: {state}", session.PrintablePath(found.Port), b.Phrase(found.State.Label()))
		rows = append(rows, kit.Fill(0, kit.Column(0, kit.Clipped(title, kit.Strong), kit.NewWrapped(advice, kit.Small)), install))
	}
	return kit.Rows(rows...)
}

func (b *boardPane) setUp() {
	b.Confirm(kit.Confirmation{
		Title: b.Tr("Set up a new board"),
		Text: b.Tr("1. Download MicroPython's UF2 file for the RP2040 Zero or the Pico, from micropython.org/download.\n" +
			"2. Hold BOOT while you plug the board in.\n3. Choose that file here."),
		Action: b.Tr("Choose the file…"),
		OnConfirm: func() {
			b.PickFile(b.Tr("Choose the UF2 file"), ".uf2", func(path string) { b.install(local.BoardInstall{UF2: path}) })
		},
	})
}

func (b *boardPane) install(want local.BoardInstall) {
	if b.asked {
		return
	}
	b.asked = true
	b.enable()
	b.follow()
	kit.Call(b.Lasting(), local.InstallBoard, want, func(result local.BoardResult, err error) {
		b.asked = false
		b.progress.Hide()
		b.enable()
		b.fail(err)
		switch {
		case b.Left():
			b.failUnlessNil(err)
		case !result.Question.IsZero():
			want.Agreed = result.Question
			b.Confirm(kit.Confirmation{
				Title: b.Tr("Replace the board's program?"), Text: b.Error(result.Question), Action: b.Tr("Install"), Dangerous: true,
				OnConfirm: func() { b.install(want) },
			})
		case err == nil:
			b.showInstalled(result)
		}
	})
}

func (b *boardPane) showInstalled(result local.BoardResult) {
	text := b.Tr("Installed and verified.")
	if result.Kept != "" {
		text += " " + b.Tr("The board's own main.py is kept on it as {file}.", result.Kept)
	}
	b.step.Set(text, kit.Body.In(theme.ColorNameSuccess))
	b.list(false)
}

// follow shows an install's steps for as long as there is one.
func (b *boardPane) follow() {
	if b.following {
		return
	}
	b.following = true
	b.askStep()
}

func (b *boardPane) askStep() {
	ours := b.asked
	kit.Call(b.Env, local.InstallStep, protocol.None{}, func(step message.Message, _ error) { // the install itself tells of a failure
		overtaken := ours && !b.asked
		if !overtaken && !step.IsZero() {
			b.showStep(step)
		} else if !b.asked {
			b.stopFollowing()
			return
		}
		b.After(stepEvery, b.askStep)
	})
}

func (b *boardPane) stopFollowing() {
	b.following = false
	if b.progress.Visible() { // it was another pane's, which has the outcome
		b.progress.Hide()
		b.list(true)
	}
}

func (b *boardPane) showStep(step message.Message) {
	b.step.Set(b.Tr("{step}. Keep the board plugged in.", step), kit.Body)
	if b.progress.Hidden {
		b.percent = 0
		kit.SetVisible(b.progress, true)
		b.enable()
	}
	done, _ := strconv.ParseFloat(step.Args["step"], 64) // only the writing counts its steps
	all, _ := strconv.ParseFloat(step.Args["steps"], 64)
	b.percent = max(b.percent, int(100*done/(all+1)))
	b.progress.Set(b.percent, false)
}
