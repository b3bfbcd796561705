//go:build !darwin || cgo

package frame

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// footer has the fullest of the accounts' limits, and whatever keeps alerts from the person.
type footer struct {
	widget.BaseWidget
	env    *kit.Env
	limits [2]*gauge
	note   *kit.Text
	action *kit.Button
	shown  footing
}

// gauge is one limit. Its tooltip lists all of them.
type gauge struct {
	meter *kit.Meter
	text  *kit.Text
	tip   *kit.Tipped
}

// footing is what a footer shows.
type footing struct {
	limits    [2]reading
	allLimits string
	note      string
	warns     bool
	remedy    remedy
}

type reading struct {
	text    string
	percent int
	warns   bool
}

// remedy is the button beside the note.
type remedy int

const (
	noRemedy remedy = iota
	endPause
	openSettings
)

func newFooter(env *kit.Env) *footer {
	f := &footer{env: env, note: kit.NewText("", kit.Small)}
	for i := range f.limits {
		text := kit.NewText("", kit.Small)
		f.limits[i] = &gauge{meter: kit.NewMeter(), text: text, tip: env.Tip(text, "")}
	}
	f.action = env.Button("", "", f.act)
	f.ExtendBaseWidget(f)
	return f
}

func (f *footer) act() {
	if f.shown.remedy == endPause {
		f.env.Do(session.Intent{Op: session.OpPause}, nil)
		return
	}
	f.env.ShowTab(kit.Settings)
}

func (f *footer) update() {
	next := noteOf(f.env)
	next.limits, next.allLimits = readings(f.env)
	if next != f.shown {
		f.shown = next
		f.Refresh()
	}
}

func readings(env *kit.Env) (fullest [2]reading, all string) {
	now := env.Now()
	limits := slices.DeleteFunc(env.Status.Limits(), func(l session.AccountLimit) bool { return !now.Before(l.Expires()) })
	slices.SortStableFunc(limits, func(a, b session.AccountLimit) int { return cmp.Compare(b.UsedPercent, a.UsedPercent) })
	var lines []string
	for i, l := range limits {
		lines = append(lines, words.Limit(env.Language, l, now))
		if i < len(fullest) {
			fullest[i] = reading{text: lines[i], percent: l.Percent(), warns: l.NearlyUsed(now)}
		}
	}
	return fullest, strings.Join(lines, "\n")
}

// noteOf picks what matters most.
func noteOf(env *kit.Env) footing {
	s := &env.Status
	now := env.Now()
	offline := slices.IndexFunc(s.Hosts, func(h session.Host) bool { return !h.Offline.IsZero() })
	fault, faulty := s.Fault()
	switch {
	case faulty:
		return footing{note: env.Error(fault), warns: true, remedy: openSettings}
	case len(s.Problems) > 0:
		return footing{note: env.Tr("Changed settings wait for your approval"), warns: true, remedy: openSettings}
	case now.Before(s.Prefs.PausedUntil):
		return footing{note: env.Tr("Notifications paused until {time}", words.Clock(env.Language, s.Prefs.PausedUntil, now)), remedy: endPause}
	case offline >= 0:
		return footing{note: env.Tr("{host} is offline", s.Hosts[offline].Name), warns: true, remedy: openSettings}
	case s.Prefs.Silent(now):
		return footing{note: env.Tr("Quiet hours: no notifications ({hours})", s.Prefs.QuietHours)}
	case s.Demo:
		return footing{note: env.Tr("Demo: these agents are scripted")}
	case len(s.Sessions) == 0:
		return footing{note: env.Tr("Watching for agents")}
	}
	return footing{note: env.Tr("Sessions watched: {count}", len(s.Sessions))}
}

func (f *footer) CreateRenderer() fyne.WidgetRenderer {
	r := &kit.Renderer{Style: f.style, Place: f.place}
	for _, g := range f.limits {
		r.Parts = append(r.Parts, g.meter, g.tip)
	}
	r.Parts = append(r.Parts, f.note, f.action)
	return r.Styled()
}

func (f *footer) style() {
	for i, g := range f.limits {
		l := f.shown.limits[i]
		g.meter.Set(l.percent, l.warns)
		g.text.Set(l.text, noteStyle(l.warns))
		g.tip.Tip = f.shown.allLimits
	}
	f.note.Set(f.shown.note, noteStyle(f.shown.warns).Trailing())
	f.action.Hidden = f.shown.remedy == noRemedy
	f.action.Label = f.env.Tr("Details")
	if f.shown.remedy == endPause {
		f.action.Label = f.env.Tr("End the pause")
	}
}

func noteStyle(warns bool) kit.Style {
	if warns {
		return kit.Small.In(theme.ColorNameWarning)
	}
	return kit.Small
}

// place leaves out the second limit if that would crowd the note.
func (f *footer) place(size fyne.Size) {
	const gap, lead = 16, kit.MeterWidth + 6
	right := size.Width
	if f.action.Visible() {
		width := f.action.MinSize().Width
		kit.Put(f.action, right-width, 5, width, size.Height-10)
		right -= width + 8
	}
	var left float32
	for i, g := range f.limits {
		width := min(g.text.MinSize().Width, size.Width/2)
		fits := g.text.Text() != "" && (i == 0 || left+lead+width+gap+f.note.MinSize().Width <= right)
		g.meter.Hidden = !fits
		g.tip.Hidden = !fits
		if fits {
			kit.Put(g.meter, left, 0, kit.MeterWidth, size.Height)
			kit.Put(g.tip, left+lead, 0, width, size.Height)
			left += lead + width + gap
		}
	}
	kit.Put(f.note, left, 0, max(0, right-left), size.Height)
}
