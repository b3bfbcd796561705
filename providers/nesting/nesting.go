// Package nesting handles an agent whose terminal another program in its pane has made, such as an editor or sudo.
package nesting

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
)

// Layout is how an agent's terminal lies in its pane, where another program in the pane has made that terminal.
// The zero value is an agent on the pane's own terminal.
type Layout struct {
	inner, pane proc.Size
	// Opaque is set unless each program in between provably hands all keys to the agent, as script and sudo do.
	// An editor does not: they may go to another of its windows.
	Opaque bool
}

// Of returns the layout of a process in the pane with the given terminal.
func Of(p proc.Process, paneTTY string) Layout {
	if p.TTY == paneTTY || p.TTY == "" || paneTTY == "" {
		return Layout{Opaque: hiddenFromRelay(p)}
	}
	l := Layout{inner: proc.SizeOf(p.TTY), pane: proc.SizeOf(paneTTY)}
	sameSize := l.inner == l.pane && l.inner != proc.Size{}
	l.Opaque = !sameSize || !passesKeys(proc.Lineage(p.PID), paneTTY)
	return l
}

// passesKeys reports whether each terminal of a lineage, up to the pane's, is the only one of a program that is in front in the next.
func passesKeys(chain []proc.Process, paneTTY string) bool {
	for i := 1; i < len(chain); i++ {
		child := chain[i-1]
		parent := chain[i]
		if parent.TTY == child.TTY {
			continue
		}
		if !parent.Foreground || parent.Stopped || proc.HasOtherTerminal(parent, child.TTY) {
			return false
		}
		if parent.TTY == paneTTY {
			return true
		}
	}
	return false
}

// Read applies the rules to the part of the pane that shows the agent. An editor does not say where it has put that.
// So each corner is tried, less the editor's own rows, and a rule's match beats a shape.
func (l Layout) Read(set *rules.Set, screen, title string) rules.Reading {
	spare := proc.Size{Columns: l.pane.Columns - l.inner.Columns, Rows: l.pane.Rows - l.inner.Rows}
	if l.inner == l.pane || l.inner.Rows == 0 || spare.Columns < 0 || spare.Rows < 0 {
		return set.Read(screen, title)
	}
	var readings []rules.Reading
	for _, top := range offsets(spare.Rows, 0, 1, spare.Rows-2, spare.Rows-1) { // a tab line; a status line and a command line
		for _, left := range offsets(spare.Columns, 0, spare.Columns) {
			readings = append(readings, set.Read(crop(screen, left, top, l.inner), title))
		}
	}
	return slices.MaxFunc(readings, func(a, b rules.Reading) int { return weight(a) - weight(b) })
}

// weight ranks the readings of a pane's parts. Of two that weigh the same, the first counts.
func weight(r rules.Reading) int {
	switch {
	case r.Shaped:
		return 1
	case r.Screen.States.Within(session.Blocked):
		return 3
	case r.Screen.States != 0, r.Command:
		return 2
	}
	return 0
}

// offsets returns those of the candidates that lie from 0 to most, each once and in order.
func offsets(most int, candidates ...int) []int {
	candidates = slices.DeleteFunc(candidates, func(n int) bool { return n < 0 || n > most })
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

func crop(screen string, left, top int, size proc.Size) string {
	rows := strings.Split(screen, "\n")
	rows = rows[min(top, len(rows)):min(top+size.Rows, len(rows))]
	for i, row := range rows {
		rows[i] = ansi.Cut(row, left, left+size.Columns)
	}
	return strings.Join(rows, "\n")
}
