//go:build !darwin || cgo

package launch

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// mostListed is how many conversations are listed before the search must narrow them.
const mostListed = 40

// resumePage reopens a past conversation of any CLI.
type resumePage struct {
	*form
	content fyne.CanvasObject
	// past is newest first. pending counts the CLIs that have not given theirs yet.
	past    []session.Past
	pending int

	search, prompt *kit.Entry
	list           *fyne.Container
	scroll         *container.Scroll
	first          *kit.Button // nil if nothing is listed
}

// Resume builds the page that reopens a past conversation.
func Resume(env *kit.Env) kit.Screen {
	p := &resumePage{search: env.Entry(), prompt: env.Entry(), list: container.NewVBox()}
	p.form = newForm(env, p.askEach)
	p.search.SetPlaceHolder(env.Tr("Search by title, folder or CLI"))
	p.search.OnChanged = func(string) { p.fill() }
	p.search.OnKey = p.leaveSearch
	p.prompt.SetPlaceHolder(env.Tr("Optional. It is sent on resuming."))
	p.scroll = env.Scroll(kit.Inset(p.list, kit.Margin, 0))
	options := kit.Fill(3, kit.NewText(env.Tr("Mode"), kit.Body), p.modeChoice.Object, kit.Inset(kit.NewText(env.Tr("Next prompt"), kit.Body), 4, 0), p.prompt)
	top := kit.Inset(kit.Column(4, options, p.status), kit.Margin, 3)
	p.content = container.New(layout.NewBorderLayout(top, nil, nil, nil), top, p.scroll)
	p.load("")
	return p
}

func (p *resumePage) Content() fyne.CanvasObject { return p.content }

func (*resumePage) Update() {}

func (p *resumePage) Title() string { return p.env.Tr("Resume a conversation") }

func (p *resumePage) Toolbar() fyne.CanvasObject {
	kit.SetVisible(p.hostChoice.Object, len(p.env.Status.Hosts) > 0)
	return kit.Across(p.hostChoice.Object, kit.Wide(230, p.search))
}

func (p *resumePage) FirstFocus() fyne.Focusable { return p.search }

func (p *resumePage) SearchField() fyne.Focusable { return p.search }

func (p *resumePage) OtherKey(key *fyne.KeyEvent) { p.env.StepFocus(key) }

// leaveSearch has Enter and the down arrow go to the first that was found.
func (p *resumePage) leaveSearch(key *fyne.KeyEvent) bool {
	if p.first == nil || key.Name != fyne.KeyDown && !kit.IsEnter(key) {
		return false
	}
	p.env.Window.Canvas().Focus(p.first)
	return true
}

// askEach lists all at once when the last CLI has answered, so that no row moves under the pointer.
func (p *resumePage) askEach() {
	p.past = nil
	p.pending = 0
	var failures error
	for _, s := range p.choices.Starters {
		if !s.Resumes {
			continue
		}
		p.pending++
		p.say(p.env.Tr("Looking…"))
		p.ask(session.OpHistory, s.Name, func(found session.Choices, err error) {
			failures = errors.Join(failures, err)
			p.past = append(p.past, found.Past...)
			p.pending--
			if p.pending == 0 {
				p.fail(failures) // with none, that clears the status
				slices.SortStableFunc(p.past, func(a, b session.Past) int { return b.At.Compare(a.At) })
				p.fill()
			}
		})
	}
	p.fill()
}

func (p *resumePage) fill() {
	var rows []fyne.CanvasObject
	found := 0
	p.first = nil
	for _, past := range p.past {
		if !words.Match(p.search.Text, past.Title, past.Dir, past.Provider, past.Profile, p.labelOf(past)) {
			continue
		}
		found++
		if found <= mostListed {
			rows = append(rows, p.row(past))
		}
	}
	switch {
	case p.loading || p.pending > 0:
		rows = nil
		p.first = nil
	case len(p.past) == 0:
		rows = append(rows, kit.NewWrapped(p.env.Tr("There is no past conversation to resume."), kit.Muted))
	case found == 0:
		rows = append(rows, kit.NewWrapped(p.env.Tr("No conversation matches the search."), kit.Muted))
	case found > mostListed:
		rows = append(rows, kit.NewWrapped(p.env.Tr("{count} more; type to find one", found-mostListed), kit.Muted))
	}
	p.list.Objects = nil
	if rows != nil {
		p.list.Objects = []fyne.CanvasObject{kit.Rows(rows...)}
	}
	p.scroll.ScrollToTop()
	p.scroll.Refresh()
}

// labelOf names a conversation's profile, or else its CLI.
func (p *resumePage) labelOf(past session.Past) string {
	i := slices.IndexFunc(p.choices.Starters, func(s session.Starter) bool { return s.Name == past.Provider })
	if past.Profile != "" || i < 0 {
		return cmp.Or(past.Profile, past.Provider)
	}
	return p.choices.Starters[i].Label
}

func (p *resumePage) row(past session.Past) fyne.CanvasObject {
	button := p.env.Button(p.env.Tr("Resume"), p.env.Tr("Reopens this conversation, and brings its terminal to the front"), func() {
		want := session.Launch{Starter: cmp.Or(past.Profile, past.Provider), Conversation: past.ID}
		p.start(session.Intent{Op: session.OpResume, Prompt: strings.TrimSpace(p.prompt.Text), Launch: want})
	})
	p.first = cmp.Or(p.first, button)
	name := kit.Column(0,
		kit.Clipped(cmp.Or(past.Title, deck.Folder(past.Dir)), kit.Strong),
		kit.Clipped(words.Join(p.labelOf(past), session.PrintablePath(past.Dir)), kit.Small))
	age := p.env.Tr("{time} ago", words.Elapsed(p.env.Language, p.env.Now().Sub(past.At)))
	return kit.Fill(0, name, kit.NewText(age, kit.Muted), button)
}
