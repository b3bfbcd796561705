//go:build !darwin || cgo

// Package windowtest opens the window in memory, with Fyne's software renderer, a stand-in for the coordinator
// and a clock that the test moves. The test's goroutine is Fyne's thread, so such tests cannot run in parallel.
package windowtest

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/deck"
	"agentdeck/core/language"
	"agentdeck/core/prefs"
	"agentdeck/ui/icon"
	"agentdeck/ui/uitest"
	"agentdeck/ui/window/frame"
	"agentdeck/ui/window/kit"
)

// Start is the time at which a window's clock starts, unless its options give another.
func Start() time.Time { return time.Date(2026, 3, 10, 14, 30, 0, 0, time.UTC) }

// Smallest is a size that gives the window its minimum.
func Smallest() fyne.Size { return fyne.NewSize(1, 1) }

// Options say how a window opens. All may be left out.
type Options struct {
	Screens frame.Screens
	// Status gets the default preferences, with its own language, unless it has a scale.
	Status deck.Status
	Client *Client
	Dark   bool
	Scale  float32
	Size   fyne.Size
	Now    time.Time
}

// Window is one that is open until the test ends.
type Window struct {
	Env    *kit.Env
	Frame  *frame.Frame
	Client *Client

	t       testing.TB
	canvas  fyne.Canvas
	pointer pointer

	mu   sync.Mutex // guards the rest
	now  time.Time
	jobs []job
}

type job struct {
	due time.Time
	run func()
}

// fixedTheme is light or dark whatever the system is.
type fixedTheme struct {
	kit.Theme
	variant fyne.ThemeVariant
}

func (t fixedTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	return t.Theme.Color(name, t.variant)
}

// Open returns a window that has drawn its first screen.
func Open(t testing.TB, o Options) *Window {
	t.Helper()
	uitest.OwnCache(t)
	app := test.NewApp()
	colors := fixedTheme{variant: theme.VariantLight}
	if o.Dark {
		colors.variant = theme.VariantDark
	}
	app.Settings().SetTheme(colors)
	window := app.NewWindow("AgentDeck")
	window.Canvas().(test.WindowlessCanvas).SetScale(max(1, o.Scale))
	w := &Window{Client: o.Client, t: t, canvas: window.Canvas(), now: o.Now}
	if w.Client == nil {
		w.Client = NewClient()
	}
	if w.now.IsZero() {
		w.now = Start()
	}
	platform := kit.Platform{Window: window, Client: w.Client, Now: w.Now, Schedule: w.schedule, Pointer: w.pointer.position}
	w.Frame = frame.New(t.Context(), platform, o.Screens, w.viewOf(o.Status))
	w.Env = w.Frame.Env()
	t.Cleanup(window.Close)
	if !o.Size.IsZero() {
		window.Resize(o.Size.Max(window.Content().MinSize()))
	}
	return w
}

// viewOf draws the deck as a coordinator would.
func (w *Window) viewOf(status deck.Status) deck.View {
	if status.Prefs.Scale == 0 {
		spoken := status.Prefs.Language
		status.Prefs = prefs.Default()
		if spoken != "" {
			status.Prefs.Language = spoken
		}
	}
	model, _, _ := deck.Model{Still: true, Language: language.Of(status.Prefs)}.Select(status.Selected).Advance(&status.Snapshot, w.Now())
	view := deck.View{Status: status}
	if status.Page == "" {
		view.Status = model.Status(&status.Snapshot)
	}
	model.Draw(&view.Frame, &status.Snapshot, w.Now())
	return view
}

// Show gives the window a new status.
func (w *Window) Show(status deck.Status) { w.Frame.Show(w.viewOf(status)) }

// Now reads the window's clock.
func (w *Window) Now() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now
}

func (w *Window) schedule(d time.Duration, f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.jobs = append(w.jobs, job{due: w.now.Add(d), run: f})
	slices.SortStableFunc(w.jobs, func(a, b job) int { return a.due.Compare(b.due) })
}

// runNext runs the first job that is due by then, at its time, and reports whether there was one.
func (w *Window) runNext(by time.Time) bool {
	w.mu.Lock()
	if len(w.jobs) == 0 || w.jobs[0].due.After(by) {
		w.mu.Unlock()
		return false
	}
	next := w.jobs[0]
	w.jobs = w.jobs[1:]
	w.now = next.due
	w.mu.Unlock()
	next.run()
	return true
}

// Await runs what is due until a condition holds. The clock stands still.
func (w *Window) Await(what string, holds func() bool) {
	w.t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for {
		if w.runNext(w.Now()) {
			continue
		}
		if holds() {
			return
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("waited in vain for %s; the window shows %q", what, w.Texts())
		}
		time.Sleep(time.Millisecond)
	}
}

// Settle waits until every call has been answered.
func (w *Window) Settle() {
	w.t.Helper()
	w.Await("the calls to end", func() bool { return !w.Env.Working() })
}

// Advance moves the clock on, and settles after each timer on the way.
func (w *Window) Advance(d time.Duration) {
	w.t.Helper()
	end := w.Now().Add(d)
	w.schedule(d, func() {})
	w.Settle()
	for w.runNext(end) {
		w.Settle()
	}
}

// Capture draws the window.
func (w *Window) Capture() image.Image {
	for range 3 { // wrapped text knows its height only once it has its width
		w.layOut()
	}
	return w.canvas.Capture()
}

// Shot saves a picture of the window in the folder that AGENTDECK_SHOTS names, if that is set.
func (w *Window) Shot(name string) {
	w.t.Helper()
	dir := os.Getenv("AGENTDECK_SHOTS")
	if dir == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(dir, name+".png"), icon.PNG(w.Capture()), 0o600); err != nil {
		w.t.Fatal(err)
	}
}
