//go:build !darwin || cgo

package today

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"agentdeck/core/history"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/launch"
	"agentdeck/ui/words"
)

const (
	// pageLength is how many more sessions each click lists.
	pageLength = 25

	nameWidth, timesWidth, waitWidth, actionWidth = 210, 170, 102, 76
)

// lanes lists sessions, the newest first. A row is kept from one report to the next, and the keyboard's place with it.
type lanes struct {
	env    *kit.Env
	object fyne.CanvasObject

	title  *kit.Text
	legend fyne.CanvasObject
	ruler  *kit.Slot[axis]
	header *fyne.Container
	list   *fyne.Container
	note   *kit.Wrapped
	more   *kit.Button

	sessions, live []history.SessionReport
	// axis is zero while the sessions are those that a search found, on whichever day.
	axis   axis
	listed int
	rows   map[string]*row
	first  *kit.Button // the first that does something, if any
}

func newLanes(env *kit.Env) *lanes {
	l := &lanes{
		env: env, title: kit.Clipped("", kit.Strong), legend: legend(env), ruler: kit.NewSlot(newRuler),
		list: kit.Column(6), note: kit.NewWrapped("", kit.Muted), listed: pageLength,
	}
	l.more = env.Button("", "", func() {
		l.listed += pageLength
		l.fill()
	})
	waited := kit.Clipped(env.Tr("Waited on you"), kit.Small.Trailing())
	l.header = columns(kit.Clipped("", kit.Small), l.ruler.Object, waited, kit.Clipped("", kit.Small))
	l.object = kit.Card(kit.Inset(kit.Column(4, kit.Fill(0, l.title, l.legend), l.header, l.list, l.note, kit.Across(l.more)), 4, 0))
	return l
}

func columns(name, middle, waited, action fyne.CanvasObject) *fyne.Container {
	return kit.Fill(1, kit.Wide(nameWidth, name), kit.Inset(middle, 10, 0), kit.Wide(waitWidth, waited), kit.Wide(actionWidth, action))
}

// showDay takes nil for a day that is still being read.
func (l *lanes) showDay(report *history.Report, live []history.SessionReport) {
	l.sessions = nil
	empty := l.env.Tr("Looking…")
	if report != nil {
		l.sessions = report.Sessions
		empty = l.env.Tr("No agent ran on this day while AgentDeck was watching.")
	}
	l.axis = axisOf(l.sessions, l.env.Now().Location())
	l.show(l.env.Tr("Sessions of the day"), empty, live)
}

func (l *lanes) showFound(found, live []history.SessionReport) {
	l.sessions = found
	l.axis = axis{}
	l.show(l.env.Tr("Found in the last 14 days"), l.env.Tr("No session has that in its title, folder, branch or model."), live)
}

func (l *lanes) show(title, empty string, live []history.SessionReport) {
	l.live = live
	l.title.SetText(title)
	if len(l.sessions) > 0 {
		empty = ""
	}
	l.note.SetText(empty)
	l.ruler.Show(l.axis)
	kit.SetVisible(l.legend, l.axis.step > 0)
	kit.SetVisible(l.header, len(l.sessions) > 0)
	l.fill()
}

func (l *lanes) fill() {
	rows := map[string]*row{}
	var objects []fyne.CanvasObject
	l.first = nil
	for i := len(l.sessions) - 1; i >= 0 && len(objects) < l.listed; i-- {
		s := &l.sessions[i]
		r := l.rows[keyOf(s)]
		if drawn := l.axis.step > 0; r == nil || r.drawn != drawn {
			r = newRow(l.env, drawn)
		}
		r.show(s, l.axis, l.openAs(s))
		rows[keyOf(s)] = r
		objects = append(objects, r.object)
		if r.action.Visible() {
			l.first = cmp.Or(l.first, r.action)
		}
	}
	l.rows = rows
	l.more.SetLabel(l.env.Tr("Show earlier ones ({count} more)", len(l.sessions)-len(objects)))
	kit.SetVisible(l.more, len(objects) < len(l.sessions))
	if !slices.Equal(objects, l.list.Objects) {
		l.list.Objects = objects
		l.list.Refresh()
	}
}

// openAs returns the id of the open session that is this one, or that has resumed its conversation. It may be "".
func (l *lanes) openAs(s *history.SessionReport) string {
	for i := range l.live {
		open := &l.live[i]
		resumed := s.Conversation != "" && open.Conversation == s.Conversation && open.Provider == s.Provider && open.Host == s.Host
		if keyOf(open) == keyOf(s) || resumed {
			return open.ID
		}
	}
	return ""
}

// takeFocus is for the search field: Enter and the down arrow go to the first that was found.
func (l *lanes) takeFocus(key *fyne.KeyEvent) bool {
	if l.first == nil || key.Name != fyne.KeyDown && !kit.IsEnter(key) {
		return false
	}
	l.env.Window.Canvas().Focus(l.first)
	return true
}

// row is one session.
type row struct {
	env    *kit.Env
	object fyne.CanvasObject

	title, where, when, waited *kit.Text
	name                       *kit.Tipped
	track                      *track
	action                     *kit.Button
	// drawn is set if it has a lane. One that a search found has its times in words, and more room for its title.
	drawn, resuming bool
}

func newRow(env *kit.Env, drawn bool) *row {
	r := &row{
		env: env, drawn: drawn, title: kit.Clipped("", kit.Body), where: kit.Clipped("", kit.Small), when: kit.Clipped("", kit.Muted),
		waited: kit.Clipped("", kit.Body.Trailing()), track: newTrack(env), action: env.Button(" ", "", nil),
	}
	r.name = env.Tip(kit.Column(-2, r.title, r.where), "")
	r.object = kit.Fill(0, r.name, kit.Wide(timesWidth, r.when), kit.Wide(waitWidth, r.waited), kit.Wide(actionWidth, r.action))
	if drawn {
		r.object = columns(r.name, r.track, r.waited, r.action)
	}
	return r
}

func (r *row) show(s *history.SessionReport, a axis, openAs string) {
	title := cmp.Or(s.Title, s.Task, s.ID)
	r.title.SetText(title)
	r.where.SetText(words.Join(s.Provider, projectName(r.env, s.Dir, s.Host), s.Branch))
	r.name.Tip = title + "\n" + words.Join(s.ID, session.PrintablePath(s.Dir), s.Model)
	r.waited.SetText(length(r.env, s.Waited))
	r.track.show(a, s.Lane)
	r.when.SetText(r.times(s))

	want, resumes := s.Resume()
	goes := openAs != "" && s.Task == ""
	kit.SetVisible(r.action, goes || resumes && openAs == "")
	if goes {
		r.action.Tip = r.env.Tr("Brings this session's terminal to the front.")
		r.action.OnTapped = func() { r.env.Do(session.Intent{Op: session.OpFocus, Target: openAs}, nil) }
		r.action.SetLabel(r.env.Tr("Go to it"))
		return
	}
	r.action.Tip = r.env.Tr("Reopens this conversation, and brings its terminal to the front")
	r.action.OnTapped = func() { r.resume(want) }
	r.action.SetLabel(r.env.Tr("Resume"))
}

func (r *row) times(s *history.SessionReport) string {
	started := words.Clock(r.env.Language, s.Started, r.env.Now())
	if s.Ended.IsZero() {
		return r.env.Tr("Open since {time}", started)
	}
	return started + " – " + words.Clock(r.env.Language, s.Ended, s.Started.In(r.env.Now().Location()))
}

func (r *row) resume(want session.Launch) {
	if r.resuming {
		return
	}
	r.resuming = true
	launch.Reopen(r.env, want, func() { r.resuming = false })
}
