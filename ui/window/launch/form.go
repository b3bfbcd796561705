//go:build !darwin || cgo

package launch

import (
	"context"

	"fyne.io/fyne/v2/theme"

	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

// form is what both pages have: the machine and what it offers, the mode, and how the start is going.
type form struct {
	env *kit.Env
	// changed is called when the offer has changed.
	changed func()

	host    string
	choices session.Choices
	// asked counts the requests for choices, so that an answer for another machine is dropped.
	asked          int
	loading, going bool
	mode           session.Mode

	hostChoice, modeChoice *kit.Choice
	status                 *kit.Wrapped
}

func newForm(env *kit.Env, changed func()) *form {
	f := &form{env: env, changed: changed, status: kit.NewWrapped("", kit.Muted)}
	f.hostChoice = env.Dropdown(f.hosts, f.load)
	modes := []kit.Option{{Value: string(session.Safe), Label: env.Tr("Safe: asks first")}, {Value: string(session.Auto), Label: env.Tr("Auto: never asks")}}
	f.modeChoice = env.Segments(modes, func(value string) { f.chooseMode(session.Mode(value)) })
	f.chooseMode(session.Safe)
	return f
}

func (f *form) hosts() []kit.Option {
	options := []kit.Option{{Label: f.env.Tr("This machine")}}
	for _, h := range f.env.Status.Hosts {
		label := h.Name
		if !h.Offline.IsZero() {
			label = f.env.Tr("{host} is offline", h.Name)
		}
		options = append(options, kit.Option{Value: h.Name, Label: label})
	}
	return options
}

// load asks a machine what it can start.
func (f *form) load(host string) {
	f.host = host
	f.hostChoice.Show(host)
	f.choices = session.Choices{}
	f.chooseMode(session.Safe)
	f.loading = true
	f.say(f.env.Tr("Looking…"))
	f.changed()
	f.asked++
	f.ask(session.OpChoices, "", func(choices session.Choices, err error) {
		f.loading = false
		f.choices = choices
		f.say("")
		if err != nil {
			f.fail(err)
		} else if len(choices.Starters) == 0 {
			f.say(f.env.Tr("No agent CLI was found on your login shell's PATH. Install one, and open this page again."))
		}
		f.changed()
	})
}

// ask asks the chosen machine for a list.
func (f *form) ask(op session.Op, starter string, done func(session.Choices, error)) {
	asked := f.asked
	in := session.Intent{Op: op, Launch: session.Launch{Host: f.host, Starter: starter}}
	work := func(ctx context.Context) (session.Result, error) { return f.env.Client.Do(ctx, in) }
	kit.Go(f.env, work, func(result session.Result, err error) {
		if asked == f.asked {
			done(result.Choices, err)
		}
	})
}

func (f *form) chooseMode(mode session.Mode) {
	if mode == session.Auto && !f.choices.Auto {
		f.explainAutoOff()
		return
	}
	f.mode = mode
	f.modeChoice.Show(string(mode))
}

func (f *form) explainAutoOff() {
	switch {
	case f.loading:
	case f.host != "":
		f.fail(session.AutoOff(f.host))
	default:
		f.say(f.env.Tr("Auto is off. You can allow it in Settings, under Permissions."))
	}
}

func (f *form) say(text string) { f.status.Set(text, kit.Muted) }

func (f *form) fail(err error) { f.status.Set(f.env.Error(err), kit.Body.In(theme.ColorNameError)) }

// start launches on the chosen machine in the chosen mode, and leaves the page. After a failure, the page stays as it is.
func (f *form) start(in session.Intent) {
	if f.going {
		return
	}
	in.Launch.Host = f.host
	in.Launch.Mode = f.mode
	if f.mode != session.Auto {
		f.launch(in)
		return
	}
	in.Launch.Confirmed = true
	f.env.Confirm(kit.Confirmation{
		Title:     f.env.Tr("Start it in Auto?"),
		Text:      f.env.Tr("In Auto, {cli} edits files and runs commands without asking you.", in.Launch.Starter),
		Action:    f.env.Tr("Start in Auto"),
		Dangerous: true,
		OnConfirm: func() { f.launch(in) },
	})
}

func (f *form) launch(in session.Intent) {
	f.going = true
	f.say(f.env.Tr("Starting {cli}…", in.Launch.Starter))
	Start(f.env, in, func(err error) {
		f.going = false
		if err != nil {
			f.fail(err)
			return
		}
		f.env.ShowTab(kit.Sessions)
	})
}
