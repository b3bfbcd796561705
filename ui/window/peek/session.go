//go:build !darwin || cgo

package peek

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/answer"
	"agentdeck/ui/reflow"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// lookEvery is the pause between looks at a session.
const lookEvery = 250 * time.Millisecond

// sessionPage shows a session's screen, question or held request. Every answer goes through an [answer.Guard], as in the terminal's inbox.
type sessionPage struct {
	reading
	id    string
	title string
	guard answer.Guard
	// failure is why the last look failed, and outcome what came of the last answer.
	failure error
	outcome note
	sending bool

	options      *options
	note         *kit.Text
	noteTip      *kit.Tipped
	goTo, ignore *kit.Button
}

// note is the line below the text.
type note struct {
	text  string
	warns bool
}

func newSessionPage(env *kit.Env, id string) *sessionPage {
	p := &sessionPage{id: id, title: id, options: newOptions(env), note: kit.NewText("", kit.Small)}
	p.note.Shrinks = true
	p.noteTip = env.Tip(p.note, "")
	p.reading = newReading(env, p.rows, container.NewVBox(kit.Inset(p.noteTip, 2, 2), p.options))
	p.view.fromFoot = true
	p.view.onRewrapped = p.guard.Rewrap
	p.view.onMoved = p.see
	p.goTo = env.Button(env.Tr("Go to it"), env.Tr("Brings this session's terminal to the front."), func() {
		env.Tell(session.Intent{Op: session.OpFocus, Target: id})
	})
	p.ignore = env.Button(env.Tr("Ignore alert"), env.Tr("Hides this alert. Nothing is sent to the agent, and nothing is denied."), func() {
		env.Tell(session.Intent{Op: session.OpIgnore, Target: id})
	})
	p.look()
	return p
}

func (p *sessionPage) Title() string {
	if s := p.env.Status.Find(p.id); s != nil {
		p.title = words.Join(words.Title(s), s.ID)
		return words.Join(words.Standing(p.env.Language, s), p.title)
	}
	return words.Join(p.env.Tr("Ended"), p.title)
}

func (p *sessionPage) Toolbar() fyne.CanvasObject { return kit.Across(p.ignore, p.goTo) }

func (p *sessionPage) Update() {
	s := p.env.Status.Find(p.id)
	kit.SetVisible(p.goTo, s == nil || !s.Asks) // a question is answered here
	p.goTo.SetEnabled(s != nil && !s.Offline)
	p.ignore.SetEnabled(p.env.Status.HasAlert(p.id))
}

func (p *sessionPage) look() {
	kit.Call(p.env, protocol.Peek, p.id, func(peek session.Peek, err error) {
		p.failure = err
		changed := p.guard.Show(peek, p.env.Now())
		if changed {
			p.restart()
		} else {
			p.view.update()
			p.see()
		}
		p.env.After(lookEvery, p.look)
	})
}

// restart shows what the guard has just turned to.
func (p *sessionPage) restart() {
	if p.guard.Open() {
		p.outcome = note{}
	}
	p.env.Window.Canvas().Focus(p.view) // so that a key meant for the last dialog finds no button
	p.options.set(p.choices())
	p.content.Refresh()
	p.view.restart(!p.guard.Peek().Question)
}

func (p *sessionPage) rows(columns int) []row {
	peek := p.guard.Peek()
	switch {
	case p.failure != nil:
		return remark(p.env.Error(p.failure), columns)
	case p.guard.Confirming():
		return append(remark(p.env.Tr("This allows the request, and from now on all that matches this rule, without asking:")+"\n", columns), plainRows(reflow.Wrap(peek.Text, columns))...)
	case peek.Held:
		return append(remark(p.env.Tr("It asks for your approval to use this tool:")+"\n", columns), plainRows(reflow.Wrap(peek.Text, columns))...)
	case peek.Question:
		return append(plainRows(reflow.Wrap(peek.Text, columns)), p.options.spelledOut(columns)...)
	}
	return append(plainRows(reflow.Fit(peek.Text, columns)), p.options.spelledOut(columns)...)
}

// see tells the guard which rows are in view, and brings the buttons into line with it.
func (p *sessionPage) see() {
	peek := p.guard.Peek()
	top := 0
	if !peek.Question {
		top = min(reflow.RowOf(peek.Text, peek.Top, max(1, p.view.columns)), len(p.view.rows))
	}
	var mustSee []string
	for _, r := range p.view.rows[top:] {
		mustSee = append(mustSee, r.text)
	}
	if p.view.columns > 0 {
		first, count := p.view.inView()
		p.guard.See(mustSee, first-top, count)
	}
	p.options.enable(!p.sending && p.guard.Ready(p.env.Now()))
	n := p.currentNote()
	style := kit.Small
	if p.guard.Open() {
		style = style.In(theme.ColorNameForeground)
	}
	if n.warns {
		style = style.In(theme.ColorNameWarning)
	}
	p.note.Set(n.text, style)
	p.noteTip.Tip = n.text
}

func (p *sessionPage) currentNote() note {
	peek := p.guard.Peek()
	_, host := session.SplitID(p.id)
	switch {
	case p.guard.Open() && p.guard.Unseen() > 0:
		return note{text: p.env.Tr("Scroll through all of it before you answer. Lines not yet seen: {count}", p.guard.Unseen()), warns: true}
	case p.outcome.text != "":
		return p.outcome
	case peek.RefusalDetail.Code == "answers_off" && host == "":
		return note{text: p.env.Tr("To answer, go to its terminal. To answer from here, allow that in Settings, under Permissions.")}
	case peek.Refusal != "":
		return note{text: p.env.Error(peek.Why())}
	case p.guard.Confirming():
		return note{text: p.env.Tr("A * in a rule stands for any text.")}
	case slices.ContainsFunc(peek.Options, func(o session.Option) bool { return o.Typed }):
		return note{text: p.env.Tr("Click your answer. Typing its number does not answer. For a greyed one, go to its terminal.")}
	case p.guard.Open() && peek.Question:
		return note{text: p.env.Tr("Click your answer.")}
	case p.guard.Open():
		return note{text: p.env.Tr("Click your answer. Typing its number does not answer.")}
	case p.failure != nil:
		return note{}
	}
	return note{text: p.env.Tr("This is its screen, live. Nothing that you type here reaches it.")}
}

func (p *sessionPage) choices() (choices []choice) {
	if p.guard.Confirming() {
		return []choice{{label: p.env.Tr("Back to the request"), choose: p.cancelRule, unguarded: true}, {label: p.env.Tr("Allow, and add the rule"), choose: p.confirmRule, apart: true}}
	}
	peek := p.guard.Peek()
	for i, o := range peek.Options {
		c := choice{label: o.Label, choose: func() { p.pick(i + 1) }}
		if peek.Held {
			c.label = p.decisionLabel(session.DecisionOf(i + 1))
		}
		if o.Typed {
			c.refusal = p.env.Tr("This one takes text. Go to its terminal to give it.")
		}
		if !o.Unavailable {
			choices = append(choices, c)
		}
	}
	return choices
}

func (p *sessionPage) decisionLabel(d session.Decision) string {
	switch d {
	case session.AllowOnce:
		return p.env.Tr("Allow once")
	case session.AllowAlways:
		return p.env.Tr("Allow always…")
	}
	return p.env.Tr("Deny")
}

func (p *sessionPage) pick(option int) {
	a, err := p.guard.Pick(option, p.env.Now())
	if err == nil && p.guard.Confirming() {
		p.restart()
		return
	}
	p.send(a, err)
}

func (p *sessionPage) confirmRule() { p.send(p.guard.Confirm(p.env.Now())) }

func (p *sessionPage) cancelRule() {
	p.guard.Cancel(p.env.Now())
	p.restart()
}

// send passes on what the guard has given, even if the page is left meanwhile.
func (p *sessionPage) send(a session.Answer, refusal error) {
	defer p.see()
	p.env.Window.Canvas().Focus(p.view)
	if refusal != nil {
		p.outcome = note{text: p.env.Error(refusal), warns: true}
		return
	}
	a.Session = p.id
	peek := p.guard.Peek()
	label := p.guard.Label(a)
	if peek.Held {
		label = p.decisionLabel(session.DecisionOf(a.Option))
	}
	p.sending = true
	p.outcome = note{text: p.env.Tr("Answering…")}
	kit.Call(p.env.Lasting(), protocol.Answer, a, func(_ session.Option, err error) { p.finish(label, peek.Question, err) })
}

// finish leaves a question that is answered, since nothing more of it is there to watch.
func (p *sessionPage) finish(label string, wasQuestion bool, err error) {
	p.sending = false
	p.guard.Pause(p.env.Now())
	p.outcome = note{text: p.env.Tr("Answered “{option}”", label)}
	if err != nil {
		p.outcome = note{text: p.env.Error(err), warns: true}
	}
	switch {
	case p.env.Left() && err != nil:
		p.env.Fail(err)
	case p.env.Left():
	case err == nil && wasQuestion:
		p.env.Back()
		p.env.Say(p.outcome.text)
	default:
		p.see()
	}
}
