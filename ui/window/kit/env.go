//go:build !darwin || cgo

// Package kit is what the window's screens are made of: the [Env] through which each reaches
// the coordinator and the frame, the theme, and the widgets that they share.
//
// Unless it says otherwise, everything here is for Fyne's thread alone.
package kit

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentdeck/core/deck"
	"agentdeck/core/language"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Screen is a tab, or a page that is opened over one. It is built when it is shown, and dropped when it is left.
// It is given whatever room there is, and must scroll by itself.
type Screen interface {
	Content() fyne.CanvasObject
	// Update is called after each status, and once a second. A Refresh repaints the whole window, so it touches only what has changed.
	Update()
}

// NewScreen builds a screen.
type NewScreen func(*Env) Screen

// What a [Screen] may have besides.
type (
	// Titled is a page with a heading.
	Titled interface{ Title() string }
	// WithToolbar has controls that go beside the tabs, or beside its heading.
	WithToolbar interface{ Toolbar() fyne.CanvasObject }
	// WithOwnExit is a page whose own button leaves it, so that it needs no Back.
	WithOwnExit interface{ HasOwnExit() }
	// WithFocus names the control that gets the keyboard when the screen is shown.
	WithFocus interface{ FirstFocus() fyne.Focusable }
	// WithKeys is given the keys that no control has used, such as the arrows.
	WithKeys interface{ OtherKey(*fyne.KeyEvent) }
	// Searchable has a field that Ctrl+F goes to.
	Searchable interface{ SearchField() fyne.Focusable }
)

// Tab is one of the window's main screens.
type Tab int

// The tabs, in their order.
const (
	Sessions Tab = iota
	Today
	Settings
)

// Client is the coordinator, as the window reaches it.
type Client interface {
	deck.Deck
	protocol.Caller
}

// Platform is all that the window needs from outside. A test has its own.
type Platform struct {
	Window fyne.Window
	Client Client
	Now    func() time.Time
	// Schedule runs f on Fyne's thread after d, which may be zero. Any goroutine may call it.
	Schedule func(d time.Duration, f func())
	// Pointer says where the pointer is, if that is in the window.
	Pointer func() (at fyne.Position, inside bool)
}

// Frame is what surrounds a screen.
type Frame interface {
	// Open shows a page over the tab, in place of any other. Back returns to the tab.
	Open(NewScreen)
	Back()
	ShowTab(Tab)
	// OpenNew and OpenResume open the pages that start an agent.
	OpenNew()
	OpenResume()
	// Say shows a result for a few seconds. Fail shows an error until it is dismissed or replaced.
	Say(text string)
	Fail(error)
}

// Shared is what all the screens of a window have in common.
type Shared struct {
	Platform
	Frame
	language.Language
	// Status is the latest. Its slices are shared, so nobody may change them.
	Status deck.Status

	windowCtx context.Context
	keys      WindowKeys
	tips      *tooltips
	working   int
}

// Env is a screen's access to the window. Once the screen is left, its calls are cancelled, and none of its callbacks runs.
type Env struct {
	*Shared
	ctx     context.Context
	scrolls []*container.Scroll
}

// NewEnv returns the environment of a whole window, which lasts as long as ctx.
func NewEnv(ctx context.Context, p Platform, f Frame, keys WindowKeys) *Env {
	return &Env{Shared: &Shared{Platform: p, Frame: f, windowCtx: ctx, keys: keys, tips: newTooltips()}, ctx: ctx}
}

// Child returns an environment for a part of the screen, and the function that ends it.
func (e *Env) Child() (child *Env, end func()) {
	ctx, cancel := context.WithCancel(e.ctx)
	return &Env{Shared: e.Shared, ctx: ctx}, cancel
}

// Lasting returns an environment for work that must go on after the screen is left.
func (e *Env) Lasting() *Env { return &Env{Shared: e.Shared, ctx: e.windowCtx} }

// Left reports whether the screen has been left.
func (e *Env) Left() bool { return e.ctx.Err() != nil }

// After runs f on Fyne's thread once d has passed. Any goroutine may call it.
func (e *Env) After(d time.Duration, f func()) {
	e.Schedule(d, func() {
		if e.ctx.Err() == nil {
			f()
		}
	})
}

// Post runs f on Fyne's thread. Any goroutine may call it.
func (e *Env) Post(f func()) { e.After(0, f) }

// Go runs work on a goroutine of its own, and then done on Fyne's thread.
func Go[V any](e *Env, work func(context.Context) (V, error), done func(V, error)) {
	e.working++
	go func() {
		value, err := work(e.ctx)
		e.Schedule(0, func() {
			e.working--
			if e.ctx.Err() == nil {
				done(value, err)
			}
		})
	}()
}

// Working reports whether any work of [Go] is unfinished, in the whole window.
func (e *Env) Working() bool { return e.working > 0 }

// Call is [Go] for one of the coordinator's methods.
func Call[P, V any](e *Env, m protocol.Method[P, V], params P, done func(V, error)) {
	Go(e, func(ctx context.Context) (V, error) { return m.Call(ctx, e.Client, params) }, done)
}

// TurnDeckTo has the deck show a session, if that is still there and the deck is not a Bridge's, which takes only presses.
func (e *Env) TurnDeckTo(id string) {
	if e.Status.Connect == "" {
		Call(e, protocol.Select, id, func(protocol.None, error) {})
	}
}

// Tell is [Env.Do], and then says what came of it.
func (e *Env) Tell(in session.Intent) {
	e.Lasting().Do(in, func(result session.Result) { e.Say(e.Error(result.Message)) })
}

// Do has an intent carried out, even if the screen is left meanwhile, and shows why if it fails.
// After a success it calls done, unless that is nil.
func (e *Env) Do(in session.Intent, done func(session.Result)) {
	work := func(ctx context.Context) (session.Result, error) { return e.Client.Do(ctx, in) }
	Go(e.Lasting(), work, func(result session.Result, err error) {
		if err != nil {
			e.Fail(err)
			return
		}
		if done != nil && e.ctx.Err() == nil {
			done(result)
		}
	})
}
