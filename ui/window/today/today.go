//go:build !darwin || cgo

// Package today is the window's tab that draws the history: a day's totals, a lane for
// each of its sessions, its projects, and a bar for each of the last 14 days.
package today

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/history"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

type screen struct {
	*source
	content *container.Scroll
	search  *kit.Entry
	problem *kit.Wrapped
	// top is hidden during a search, to leave the room to what is found.
	top, all fyne.CanvasObject

	totals   *totals
	bars     *bars
	lanes    *lanes
	projects *kit.Slot[[]history.Project]
}

// New builds the tab.
func New(env *kit.Env) kit.Screen {
	s := &screen{search: env.Entry(), problem: kit.NewWrapped("", kit.Body.In(theme.ColorNameWarning))}
	s.source = newSource(env, s.show)
	s.search.SetPlaceHolder(env.Tr("Search the last 14 days"))
	s.search.OnChanged = func(string) {
		s.show()
		s.content.ScrollToTop()
	}
	s.totals = newTotals(env)
	s.bars = newBars(env, s.choose)
	s.lanes = newLanes(env)
	s.search.OnKey = s.lanes.takeFocus
	s.projects = kit.NewSlot(func(all []history.Project) fyne.CanvasObject { return projectTable(env, all) })
	s.top = container.NewGridWithColumns(2, halfGap(kit.Card(s.totals.object), 0, 3), halfGap(kit.Card(s.bars.titled()), 3, 0))
	s.all = kit.Column(10, s.top, s.lanes.object, s.projects.Object)
	s.content = env.Scroll(kit.Inset(kit.Column(6, s.problem, s.all), kit.Margin, 0))
	s.show()
	return s
}

func halfGap(card fyne.CanvasObject, left, right float32) fyne.CanvasObject {
	return container.New(layout.NewCustomPaddedLayout(0, 0, left, right), card)
}

func (s *screen) Content() fyne.CanvasObject { return s.content }

func (s *screen) Toolbar() fyne.CanvasObject { return kit.Wide(220, s.search) }

func (s *screen) SearchField() fyne.Focusable { return s.search }

func (s *screen) OtherKey(key *fyne.KeyEvent) { s.env.StepFocus(key) }

func (s *screen) show() {
	searching := s.search.Text != ""
	s.problem.SetText(s.problemText())
	kit.SetVisible(s.all, s.err == nil)
	kit.SetVisible(s.top, !searching)
	s.totals.show(dayName(s.env, s.start()), s.report)
	s.bars.show(s.daysShown(), s.chosen)
	if searching {
		s.lanes.showFound(s.found(), s.liveSessions())
		s.projects.Show(nil)
		return
	}
	s.lanes.showDay(s.report, s.liveSessions())
	if s.report != nil {
		s.projects.Show(s.report.Projects)
	}
}

func (s *screen) problemText() string {
	if s.err != nil {
		return s.env.Error(s.err)
	}
	var text strings.Builder
	if s.report != nil {
		for _, m := range s.report.Missing {
			fmt.Fprintln(&text, s.env.Tr("{host} is not counted: {cause}", m.Host, m.Why))
		}
	}
	return text.String()
}

func (s *screen) found() []history.SessionReport {
	return slices.DeleteFunc(s.recentSessions(), func(r history.SessionReport) bool {
		return !words.Match(s.search.Text, r.Title, r.ID, r.Dir, r.Branch, r.Model, r.Task)
	})
}

// dayName is "Today", "Yesterday" or a date.
func dayName(env *kit.Env, start time.Time) string {
	switch {
	case start.Equal(history.StartOfDay(env.Now(), 0)):
		return env.Tr("Today")
	case start.Equal(history.StartOfDay(env.Now(), -1)):
		return env.Tr("Yesterday")
	}
	return start.Format(env.Tr("Monday, Jan 2"))
}
