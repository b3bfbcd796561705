//go:build !darwin || cgo

// Package frame is what surrounds the window's screens: the deck above them, the tabs, the footer and the messages.
// It needs no display, and only Fyne's thread may touch it.
package frame

import (
	"context"
	"reflect"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentdeck/core/deck"
	"agentdeck/core/language"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/deckview"
	"agentdeck/ui/window/kit"
)

// Screens are what a frame can show. One that is nil is not offered.
type Screens struct {
	// The tabs.
	Sessions, Today, Settings kit.NewScreen
	// The pages that start an agent.
	New, Resume kit.NewScreen
	// Peek returns the page that shows a session's screen, question or task, or for [session.Human], the mail.
	Peek func(id string) kit.NewScreen
	// Welcome is a page that opens with the window, if WantsWelcome says so.
	Welcome      kit.NewScreen
	WantsWelcome func(*kit.Env) bool
}

// Frame is all that a window holds.
type Frame struct {
	env     *kit.Env
	screens Screens
	presses *deckview.Presses

	root   *fyne.Container
	deck   *deckview.View
	bar    *bar
	stage  *fyne.Container
	footer *footer
	toast  *toast

	tab kit.Tab
	// page is shown over the tab, unless it is nil.
	page      kit.NewScreen
	screen    kit.Screen // nil while folded
	endScreen func()
	sizing    sizing
	// shown is set once it has had a status.
	shown bool
}

// New fills the platform's window, and keeps it up to date with the time until ctx ends.
func New(ctx context.Context, p kit.Platform, screens Screens, first deck.View) *Frame {
	f := &Frame{screens: screens, presses: deckview.NewPresses(ctx, p.Client), endScreen: func() {}}
	f.env = kit.NewEnv(ctx, p, f, f)
	f.env.Status = first.Status
	f.env.Language = language.Of(first.Status.Prefs)
	if screens.Welcome != nil && screens.WantsWelcome(f.env) {
		f.page = screens.Welcome
	}
	p.Window.SetPadded(false)
	f.takeKeys()
	f.build()
	f.deck.ShowFrame(first.Frame)
	f.env.After(time.Second, f.tick)
	return f
}

// Env returns the whole window's.
func (f *Frame) Env() *kit.Env { return f.env }

// Close lets go of the deck's keys.
func (f *Frame) Close() { f.presses.Close() }

// build makes everything anew, in the language in force.
func (f *Frame) build() {
	f.deck = deckview.New(f.env, f.presses)
	f.bar = newBar(f)
	f.stage = container.NewStack()
	f.footer = newFooter(f.env)
	f.toast = newToast(f.env)
	f.root = container.New(&arrangement{frame: f}, f.deck, f.bar, f.stage, f.footer, f.toast, f.env.TipLayer())
	f.deck.Update(f.folded())
	f.env.Window.SetContent(f.root)
	f.mount()
}

// Show takes a new status and picture.
func (f *Frame) Show(view deck.View) {
	if f.shown && reflect.DeepEqual(view.Status, f.env.Status) { // as each second, when only the deck's clock has moved
		f.deck.ShowFrame(view.Frame)
		return
	}
	f.shown = true
	wasFolded := f.folded()
	if view.Status.Prefs.Folded && !f.env.Status.Prefs.Folded {
		f.page = nil
	}
	f.env.Status = view.Status
	spoken := language.Of(view.Status.Prefs)
	switch {
	case spoken != f.env.Language:
		f.env.Language = spoken
		f.build()
	case wasFolded != f.folded():
		f.mount()
	default:
		f.update()
	}
	f.deck.ShowFrame(view.Frame)
}

func (f *Frame) tick() {
	f.update()
	f.keepSize()
	f.env.After(time.Second, f.tick)
}

func (f *Frame) update() {
	if f.deck.Update(f.folded()) {
		f.fitWindow()
	}
	if f.screen != nil {
		f.screen.Update()
		f.bar.update()
		f.footer.update()
	}
}

// folded reports whether the deck is shown alone. A page unfolds the window for as long as it is open.
func (f *Frame) folded() bool { return f.env.Status.Prefs.Folded && f.page == nil }

func (f *Frame) tabScreen(tab kit.Tab) kit.NewScreen {
	return [...]kit.NewScreen{f.screens.Sessions, f.screens.Today, f.screens.Settings}[tab]
}

// mount drops the screen that is shown, and builds the one that should be.
func (f *Frame) mount() {
	f.endScreen()
	f.env.HideTip()
	for f.closePopup() {
	}
	window := f.env.Window.Canvas()
	window.Unfocus()
	f.screen = nil
	f.stage.Objects = nil
	build := f.page
	if build == nil {
		build = f.tabScreen(f.tab)
	}
	if build != nil && !f.folded() {
		var env *kit.Env
		env, f.endScreen = f.env.Child()
		f.screen = build(env)
		f.stage.Objects = []fyne.CanvasObject{f.screen.Content()}
	}
	f.bar.mount()
	for _, part := range []fyne.CanvasObject{f.bar, f.stage, f.footer} {
		kit.SetVisible(part, !f.folded())
	}
	f.update()
	f.root.Refresh()
	if screen, ok := f.screen.(kit.WithFocus); ok && screen.FirstFocus() != nil {
		window.Focus(screen.FirstFocus())
	}
	if !f.sizing.fitted {
		f.fitWindow()
	}
}

// Open implements [kit.Frame].
func (f *Frame) Open(page kit.NewScreen) {
	f.page = page
	f.toast.dismiss()
	f.mount()
}

// Back implements [kit.Frame].
func (f *Frame) Back() { f.Open(nil) }

// OpenNew implements [kit.Frame].
func (f *Frame) OpenNew() { f.Open(f.screens.New) }

// OpenResume implements [kit.Frame].
func (f *Frame) OpenResume() { f.Open(f.screens.Resume) }

// FollowFocus opens each question, task or mail that the person goes to from outside the window, as by a notification.
func (f *Frame) FollowFocus() {
	kit.Call(f.env, protocol.AwaitWindow, protocol.None{}, func(id string, err error) {
		if err != nil { // the app has gone, and the window ends with it
			return
		}
		if id != "" { // or else the window was only asked to show itself
			f.Open(f.screens.Peek(id))
		}
		f.FollowFocus()
	})
}

// ShowTab implements [kit.Frame].
func (f *Frame) ShowTab(tab kit.Tab) {
	if f.env.Status.Prefs.Folded {
		f.env.Do(session.Prefer("folded", false), nil)
	}
	f.tab = tab
	f.Open(nil)
}

// Say implements [kit.Frame].
func (f *Frame) Say(text string) {
	f.toast.show(text, false)
	f.placeToast()
}

// Fail implements [kit.Frame].
func (f *Frame) Fail(err error) {
	f.toast.show(f.env.Error(err), true)
	f.placeToast()
}
