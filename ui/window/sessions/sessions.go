//go:build !darwin || cgo

// Package sessions is the window's first tab: every session, grouped and searchable, with the controls that each can take.
package sessions

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/history"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

const (
	searchWidth = 140
	// storedWithin is how soon after a session has ended the history has that.
	storedWithin = 2 * time.Second
)

// memory is what the tab keeps while another screen is shown.
type memory struct {
	query     string
	selected  string // an entry's key
	offset    float32
	showEnded bool
	// past are the sessions that have ended today.
	past []history.SessionReport
}

type screen struct {
	env      *kit.Env
	memory   *memory
	list     *list
	content  fyne.CanvasObject
	search   *kit.Entry
	grouping *kit.Button

	byProject bool
	// pastOf is what the ended sessions were last fetched for.
	pastOf era
}

// era changes whenever a session comes or goes, and at midnight.
type era struct {
	day int
	ids []string
}

// Tab returns the tab for one window, which remembers its search, selection and place.
func Tab() kit.NewScreen {
	m := new(memory)
	return func(env *kit.Env) kit.Screen {
		s := &screen{env: env, memory: m, search: env.Entry(), byProject: env.Status.Prefs.ByProject}
		s.list = newList(env, m, s.toggleEnded)
		s.content = kit.Inset(s.list, kit.Margin, 0)
		s.search.PlaceHolder = env.Tr("Search")
		s.search.SetText(m.query)
		s.search.OnChanged = s.setQuery
		s.search.OnKey = s.searchKey
		s.grouping = env.Button(s.groupingName(s.byProject), env.Tr("How the sessions are grouped."), s.offerGroupings)
		s.grouping.OpensMenu()
		s.grouping.Kind = kit.Quiet
		s.pastOf = s.era()
		s.fetchPast()
		s.rearrange()
		return s
	}
}

func (s *screen) Content() fyne.CanvasObject { return s.content }

func (s *screen) FirstFocus() fyne.Focusable { return s.list }

func (s *screen) SearchField() fyne.Focusable { return s.search }

func (s *screen) OtherKey(key *fyne.KeyEvent) { s.list.takeKey(key) }

func (s *screen) Toolbar() fyne.CanvasObject {
	env := s.env
	resume := env.Button(env.Tr("Resume…"), env.Tr("Reopens a past conversation ({shortcut})", kit.ShortcutName(fyne.KeyR)), env.OpenResume)
	start := env.Button(env.Tr("New…"), env.Tr("Starts an agent ({shortcut})", kit.ShortcutName(fyne.KeyN)), env.OpenNew)
	start.Icon = theme.ContentAddIcon()
	search := container.NewGridWrap(fyne.NewSize(searchWidth, s.search.MinSize().Height), s.search)
	return kit.Across(s.grouping, search, resume, start)
}

// Update moves no row while the pointer is on one.
func (s *screen) Update() {
	if now := s.era(); now.day != s.pastOf.day || !slices.Equal(now.ids, s.pastOf.ids) {
		s.pastOf = now
		s.fetchPast()
		s.env.After(storedWithin, s.fetchPast)
	}
	switch {
	case s.byProject != s.env.Status.Prefs.ByProject:
		s.byProject = s.env.Status.Prefs.ByProject
		s.grouping.SetLabel(s.groupingName(s.byProject))
		s.rearrange()
	case s.list.underPointer() && len(s.list.entries) > 1: // an empty list's one line only says so
		s.list.set(keepPlaces(s.list.entries, s.entries(), s.env.Tr("Just arrived")))
	default:
		s.rearrange()
	}
}

func (s *screen) entries() []entry {
	m := s.memory
	return arrangement{language: s.env.Language, status: &s.env.Status, past: m.past, query: m.query, showEnded: m.showEnded}.entries()
}

func (s *screen) rearrange() { s.list.set(s.entries()) }

func (s *screen) era() era {
	e := era{day: s.env.Now().YearDay()}
	for i := range s.env.Status.Sessions {
		e.ids = append(e.ids, s.env.Status.Sessions[i].ID)
	}
	return e
}

// fetchPast lists nothing if there is no history, of which Today says why.
func (s *screen) fetchPast() {
	query := history.Today(s.env.Now())
	query.Sessions = true
	kit.Call(s.env, protocol.History, query, func(report history.Report, _ error) {
		goesOn := map[string]bool{}
		for _, p := range report.Sessions {
			if p.Ended.IsZero() && p.Conversation != "" {
				goesOn[p.Conversation] = true
			}
		}
		s.memory.past = slices.DeleteFunc(report.Sessions, func(p history.SessionReport) bool { return p.Ended.IsZero() || goesOn[p.Conversation] })
		s.Update()
	})
}

func (s *screen) toggleEnded() {
	s.memory.showEnded = !s.memory.showEnded
	s.rearrange()
	if at := s.list.selectedIndex(); at >= 0 && s.memory.showEnded {
		s.list.scrollTo(s.list.tops[at])
	}
}

func (s *screen) setQuery(query string) {
	s.memory.query = query
	s.memory.offset = 0
	s.rearrange()
	s.list.scrollTo(0)
}

// searchKey leads from the search to what it has found. Esc ends it.
func (s *screen) searchKey(key *fyne.KeyEvent) bool {
	switch {
	case key.Name == fyne.KeyEscape:
		s.search.SetText("")
		s.env.Window.Canvas().Focus(s.list)
	case key.Name == fyne.KeyDown, kit.IsEnter(key):
		s.list.step(-len(s.list.entries))
	default:
		return false
	}
	return true
}

func (s *screen) groupingName(byProject bool) string {
	if byProject {
		return s.env.Tr("By project")
	}
	return s.env.Tr("By urgency")
}

func (s *screen) offerGroupings() {
	var items []*fyne.MenuItem
	for _, byProject := range []bool{false, true} {
		choose := func() { s.env.Do(session.Prefer("by_project", byProject), nil) }
		items = append(items, &fyne.MenuItem{Label: s.groupingName(byProject), Checked: byProject == s.byProject, Action: choose})
	}
	s.env.Menu(s.grouping, items...)
}
