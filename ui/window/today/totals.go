//go:build !darwin || cgo

package today

import (
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentdeck/core/deck"
	"agentdeck/core/history"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// unknown stands for a figure that no CLI gave.
const unknown = "—"

// figure is one of the numbers that a day and a project have.
type figure struct {
	name, tip string
	of        func(history.Totals) string
}

func figures(env *kit.Env) []figure {
	fromCLI := env.Tr("As the CLIs report it. A dash means that none did, and > that some did not.")
	return []figure{
		{name: env.Tr("Waited on you"), tip: env.Tr("How long agents stood at an approval or a question. Two that wait at once count twice."),
			of: func(t history.Totals) string { return length(env, t.Waited) }},
		{name: env.Tr("Worked"), tip: env.Tr("How long agents were running."), of: func(t history.Totals) string { return length(env, t.Worked) }},
		{name: env.Tr("Turns"), tip: env.Tr("How many prompts agents finished."), of: func(t history.Totals) string { return strconv.Itoa(t.Turns) }},
		{name: env.Tr("Tokens"), tip: fromCLI, of: tokens},
		{name: env.Tr("Cost"), tip: fromCLI, of: cost},
		{name: env.Tr("Lines changed"), tip: fromCLI, of: lines},
	}
}

func length(env *kit.Env, s history.Seconds) string {
	d := time.Duration(s)
	switch {
	case d == 0:
		return env.Tr("{minutes} min", 0)
	case d >= 24*time.Hour: // of work, which no one counts in days
		return env.Tr("{hours} h", int(d.Hours()))
	}
	return words.Elapsed(env.Language, d)
}

func atLeast(t history.Totals, figure history.Figures, text string) string {
	if t.Incomplete.Has(figure) {
		return "> " + text
	}
	return text
}

func tokens(t history.Totals) string {
	if t.Tokens == nil {
		return unknown
	}
	return atLeast(t, history.Tokens, deck.Count(t.Tokens.Input+t.Tokens.Output))
}

func cost(t history.Totals) string {
	if t.CostUSD == nil {
		return unknown
	}
	return atLeast(t, history.Cost, deck.Cost(*t.CostUSD))
}

func lines(t history.Totals) string {
	if t.LinesAdded == nil && t.LinesRemoved == nil {
		return unknown
	}
	count := func(n *int64) string {
		if n == nil {
			return "?"
		}
		return deck.Count(*n)
	}
	return atLeast(t, history.LinesAdded|history.LinesRemoved, "+"+count(t.LinesAdded)+" -"+count(t.LinesRemoved))
}

// totals shows a day's figures.
type totals struct {
	object  fyne.CanvasObject
	day     *kit.Text
	figures []figure
	values  []*kit.Text
	// unreported is in place of a dash, where there is room for words.
	unreported string
}

func newTotals(env *kit.Env) *totals {
	t := &totals{day: kit.Clipped("", kit.Strong), figures: figures(env), unreported: env.Tr("Not reported")}
	grid := container.NewGridWithColumns(3)
	for _, f := range t.figures {
		value := kit.Clipped("", kit.Heading)
		t.values = append(t.values, value)
		grid.Add(env.Tip(kit.Column(0, container.NewStack(kit.Clipped("", kit.Heading), value), kit.Clipped(f.name, kit.Small)), f.tip))
	}
	t.object = kit.Inset(kit.Column(6, t.day, grid), 4, 0)
	return t
}

// show takes nil for a day that is still being read.
func (t *totals) show(day string, report *history.Report) {
	t.day.SetText(day)
	for i, f := range t.figures {
		text := "…"
		if report != nil {
			text = f.of(report.Totals)
		}
		if text == unknown {
			t.values[i].Set(t.unreported, kit.Muted)
			continue
		}
		t.values[i].Set(text, kit.Heading)
	}
}

// projectTable has a row for each project, or is nil if there is none.
func projectTable(env *kit.Env, projects []history.Project) fyne.CanvasObject {
	const most = 20
	if len(projects) == 0 {
		return nil
	}
	columns := figures(env)
	widths := []float32{92, 80, 48, 60, 66, 104}
	row := func(name fyne.CanvasObject, style kit.Style, cell func(figure) string) fyne.CanvasObject {
		cells := []fyne.CanvasObject{name}
		for i, f := range columns {
			cells = append(cells, kit.Wide(widths[i], kit.Clipped(cell(f), style.Trailing())))
		}
		return kit.Fill(0, cells...)
	}
	rows := []fyne.CanvasObject{row(kit.Clipped(env.Tr("By project"), kit.Strong), kit.Small, func(f figure) string { return f.name })}
	for _, p := range projects[:min(len(projects), most)] {
		rows = append(rows, row(env.Tip(kit.Clipped(projectName(env, p.Dir, p.Host), kit.Body), session.PrintablePath(p.Dir)), kit.Body,
			func(f figure) string { return f.of(p.Totals) }))
	}
	if len(projects) > most {
		var rest history.Totals
		for _, p := range projects[most:] {
			rest.Add(p.Totals)
		}
		rows = append(rows, row(kit.Clipped(env.Tr("{count} others", len(projects)-most), kit.Muted), kit.Body, func(f figure) string { return f.of(rest) }))
	}
	return kit.Rows(rows...)
}

func projectName(env *kit.Env, dir, host string) string {
	name := deck.Folder(dir)
	if name == "" {
		name = env.Tr("No folder")
	}
	if host != session.Local {
		name += " @" + host
	}
	return name
}
