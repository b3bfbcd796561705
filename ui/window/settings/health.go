//go:build !darwin || cgo

package settings

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// levels are the most urgent first.
var levels = []string{local.LevelFault, local.LevelWarning, local.LevelNote, local.LevelOK}

// healthPane shows doctor's findings. Those with nothing to do are folded away.
type healthPane struct {
	*pane
	summary       *kit.Text
	again, unfold *kit.Button
	toDo, rest    *kit.Slot[[]local.Finding]
	findings      []local.Finding
	unfolded      bool
	checking      bool
}

func (p *pane) health() []fyne.CanvasObject {
	h := &healthPane{pane: p, summary: kit.Clipped("", kit.Heading)}
	h.toDo = kit.NewSlot(h.rows)
	h.rest = kit.NewSlot(h.rows)
	h.again = p.Button(p.Tr("Check again"), "", h.check)
	h.unfold = p.Button("", "", func() {
		h.unfolded = !h.unfolded
		h.show()
	})
	h.unfold.Hide()
	waiting := -1
	p.withConfig(func(c *local.Config) { // an approval changes what is found
		if waiting >= 0 && waiting != len(c.Waiting) {
			h.check()
		}
		waiting = len(c.Waiting)
	})
	h.check()
	return []fyne.CanvasObject{kit.Fill(0, h.summary, h.again), h.toDo.Object, kit.Across(h.unfold), h.rest.Object}
}

func (h *healthPane) check() {
	if h.checking {
		return
	}
	h.checking = true
	h.summary.SetText(h.Tr("Checking…"))
	kit.Call(h.Env, local.Health, protocol.None{}, func(findings []local.Finding, err error) {
		h.checking = false
		if err != nil {
			h.summary.SetText(h.Tr("It could not be checked"))
			h.Fail(err)
			return
		}
		slices.SortStableFunc(findings, func(a, b local.Finding) int {
			return cmp.Compare(slices.Index(levels, a.Level), slices.Index(levels, b.Level))
		})
		h.findings = withOneApproval(findings)
		h.show()
	})
}

// withOneApproval leaves the first of the findings that wait for approval, since one dialog settles all of them.
func withOneApproval(findings []local.Finding) []local.Finding {
	seen := false
	return slices.DeleteFunc(findings, func(f local.Finding) bool {
		again := seen && f.Remedy == local.Approval
		seen = seen || f.Remedy == local.Approval
		return again
	})
}

func isAmiss(f local.Finding) bool {
	return f.Level == local.LevelFault || f.Level == local.LevelWarning
}

func (h *healthPane) show() {
	amiss := slices.DeleteFunc(slices.Clone(h.findings), func(f local.Finding) bool { return !isAmiss(f) })
	rest := h.findings[len(amiss):]
	switch len(amiss) {
	case 0:
		h.summary.SetText(h.Tr("All is well"))
	case 1:
		h.summary.SetText(h.Tr("1 thing needs attention"))
	default:
		h.summary.SetText(h.Tr("{count} things need attention", len(amiss)))
	}
	h.toDo.Show(amiss)
	kit.SetVisible(h.unfold, true)
	if h.unfolded {
		h.unfold.SetLabel(h.Tr("Hide the other checks"))
		h.rest.Show(rest)
		return
	}
	h.unfold.SetLabel(h.Tr("Show the other checks ({count})", len(rest)))
	h.rest.Show(nil)
}

func (h *healthPane) rows(findings []local.Finding) fyne.CanvasObject {
	var rows []fyne.CanvasObject
	for _, f := range findings {
		title, detail, fix := h.describe(f)
		text := kit.Column(1, kit.Clipped(title, kit.Strong), kit.NewWrapped(detail, kit.Body), kit.NewWrapped(fix, kit.Small))
		row := kit.Fill(0, container.NewBorder(nil, nil, container.NewVBox(kit.Wide(64, h.level(f.Level))), nil, text))
		if f.Level != local.LevelOK && f.Remedy != "" {
			row.Add(h.remedy(f))
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return nil
	}
	return kit.Rows(rows...)
}

// describe leaves out a fix that is only the command for what the finding's button does.
func (h *healthPane) describe(f local.Finding) (title, detail, fix string) {
	title = words.Join(h.checkName(f.Check), f.Subject)
	detail = h.Error(f.Detail)
	switch f.Remedy {
	case local.Approval:
		return h.Tr("Config file"), h.Tr("Changed settings wait for your approval"), ""
	case local.ChooseHotkey:
		detail = words.HotkeyProblem(h.Language, detail)
	}
	buttonDoesIt := (f.Remedy == local.SetUpBoard || f.Remedy == local.Integrate) && strings.HasPrefix(f.Fix.Text, "run ")
	if !f.Fix.IsZero() && !buttonDoesIt {
		fix = strings.ReplaceAll(h.Tr("Fix: {advice}", f.Fix), "`", "")
	}
	return title, detail, fix
}

func (h *healthPane) level(level string) fyne.CanvasObject {
	switch level {
	case local.LevelFault:
		return kit.Clipped(h.Tr("Fault"), kit.Strong.In(theme.ColorNameError))
	case local.LevelWarning:
		return kit.Clipped(h.Tr("Warning"), kit.Strong.In(theme.ColorNameWarning))
	case local.LevelNote:
		return kit.Clipped(h.Tr("Note"), kit.Muted)
	}
	return kit.Clipped(h.Tr("Fine"), kit.Body.In(theme.ColorNameSuccess))
}

// checkName leaves a program's name, such as tmux, as it is.
func (h *healthPane) checkName(check string) string {
	return cmp.Or(map[string]string{
		"config": h.Tr("Config file"), "rules": h.Tr("Rule files"), "coordinator": "AgentDeck", "cli": "CLI", "integration": h.Tr("Integration"),
		"session": h.Tr("Session"), "task": h.Tr("Task"), "grants": h.Tr("Permissions"), "host": h.Tr("Machine"), "push": h.Tr("Push target"),
		"tray": h.Tr("Tray icon"), "notifications": h.Tr("Notifications"), "window": h.Tr("Window"), "focus": h.Tr("Going to a terminal"),
		"hotkey": h.Tr("Hotkey"), "board": h.Tr("USB board"),
	}[check], check)
}

// remedy returns the button for a finding's fix.
func (h *healthPane) remedy(f local.Finding) *kit.Button {
	opening := func(which section) *kit.Button {
		return h.Button(h.Tr("Open {pane}", h.screen.links[which].Label), "", func() { h.screen.open(which) })
	}
	openingFile := func(label string) *kit.Button { return h.Button(label, "", func() { h.openFile(f.Remedy) }) }
	switch f.Remedy {
	case local.OpenConfig:
		return openingFile(h.Tr("Open the config file"))
	case local.OpenRules:
		return openingFile(h.Tr("Open the folder"))
	case local.OpenLog:
		return openingFile(h.Tr("Open the log"))
	case local.Approval:
		return h.Button(h.Tr("Review…"), "", h.review)
	case local.Integrate:
		return opening(agents)
	case local.ChooseHotkey:
		return h.Button(h.Tr("Change…"), "", func() { h.recordHotkey(prefer[string](h.pane, "hotkey")) })
	case local.SetUpPush:
		return opening(notifications)
	case local.SetUpHost:
		return opening(machines)
	case local.SetUpBoard:
		return opening(board)
	case local.GoToSession:
		return h.Button(h.Tr("Go to it"), "", func() { h.Do(session.Intent{Op: session.OpFocus, Target: f.Subject}, nil) })
	case local.ShowSessions:
		return h.Button(h.Tr("Show it"), "", func() { h.ShowTab(kit.Sessions) })
	}
	return h.Button(h.Tr("Copy the fix"), h.Tr("AgentDeck cannot do this one for you"), func() {
		fyne.CurrentApp().Clipboard().SetContent(h.Error(f.Fix))
		h.Say(h.Tr("Copied"))
	})
}

func (h *healthPane) review() {
	if c := h.screen.config; c != nil && len(c.Waiting) > 0 {
		h.askApproval(c.Waiting)
	}
}
