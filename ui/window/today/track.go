//go:build !darwin || cgo

package today

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/history"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

const (
	workedColor = theme.ColorNamePrimary
	waitedColor = kit.ColorWaiting
	trackHeight = 22
)

// look is how a state is drawn. Each has a height of its own, so that colour need not tell them apart.
type look struct {
	states session.StateSet
	color  fyne.ThemeColorName
	height float32
}

// looks are in the order of painting, so that a short wait is never painted over.
var looks = []look{
	{states: session.SetOf(session.Unknown, session.Idle, session.Done), color: theme.ColorNameDisabled, height: 2},
	{states: session.SetOf(session.Error), color: theme.ColorNameError, height: 5},
	{states: session.SetOf(session.Running), color: workedColor, height: 10},
	{states: session.Blocked, color: waitedColor, height: 20},
}

// legend names each of the looks.
func legend(env *kit.Env) fyne.CanvasObject {
	names := []string{env.Tr("Idle"), env.Tr("Error"), env.Tr("Running"), env.Tr("Waiting on you")}
	row := kit.Across()
	for _, i := range []int{2, 3, 0, 1} {
		swatch := container.NewGridWrap(fyne.NewSize(12, min(16, looks[i].height)), kit.NewBox(looks[i].color, "", 0))
		row.Objects = append(row.Objects, kit.Inset(container.NewHBox(container.NewCenter(swatch), kit.NewText(names[i], kit.Small)), 3, 0))
	}
	return row
}

// axis is the part of a day that the lanes cover.
type axis struct {
	from, to time.Time
	step     time.Duration
}

// axisOf covers every lane, from one tick to another.
func axisOf(sessions []history.SessionReport, zone *time.Location) (a axis) {
	const mostTicks = 6
	var ends []time.Time
	for _, s := range sessions {
		if len(s.Lane) > 0 {
			ends = append(ends, s.Lane[0].From, s.Lane[len(s.Lane)-1].To)
		}
	}
	if ends == nil {
		return a
	}
	first, last := slices.MinFunc(ends, time.Time.Compare).In(zone), slices.MaxFunc(ends, time.Time.Compare)
	midnight := history.StartOfDay(first, 0)
	for _, minutes := range []time.Duration{5, 15, 30, 60, 120, 180, 240, 360} {
		a.step = minutes * time.Minute
		a.from = midnight.Add(first.Sub(midnight).Truncate(a.step))
		a.to = a.from.Add((last.Sub(a.from) + a.step - 1).Truncate(a.step))
		if a.to.Sub(a.from) <= mostTicks*a.step {
			break
		}
	}
	return a
}

func (a axis) ticks() (ticks []time.Time) {
	for at := a.from; a.step > 0 && !at.After(a.to); at = at.Add(a.step) {
		ticks = append(ticks, at)
	}
	return ticks
}

// share is how far along the axis a time is, from 0 to 1.
func (a axis) share(at time.Time) float64 {
	return float64(at.Sub(a.from)) / float64(max(1, a.to.Sub(a.from)))
}

// newRuler returns the times of an axis.
func newRuler(a axis) fyne.CanvasObject {
	ruler := container.New(a)
	for _, at := range a.ticks() {
		ruler.Objects = append(ruler.Objects, kit.NewText(at.Format("15:04"), kit.Small))
	}
	return ruler
}

// MinSize implements [fyne.Layout] for the ruler.
func (axis) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, kit.Small.Measure("0").Height)
}

// Layout implements [fyne.Layout]: each label stands over its tick.
func (a axis) Layout(labels []fyne.CanvasObject, size fyne.Size) {
	for i, at := range a.ticks() {
		width := labels[i].MinSize().Width
		kit.Put(labels[i], float32(a.share(at))*size.Width-width/2, 0, width, size.Height)
	}
}

// track draws one lane as a single picture, however many states it has.
type track struct {
	widget.BaseWidget
	env  *kit.Env
	axis axis
	lane []history.Span
	// pointed is the span whose tooltip shows, or -1.
	pointed int
}

func newTrack(env *kit.Env) *track {
	t := &track{env: env, pointed: -1}
	t.ExtendBaseWidget(t)
	return t
}

func (t *track) show(a axis, lane []history.Span) {
	same := func(a, b history.Span) bool { return a.State == b.State && a.From.Equal(b.From) && a.To.Equal(b.To) }
	if a == t.axis && slices.EqualFunc(lane, t.lane, same) {
		return
	}
	t.axis = a
	t.lane = lane
	t.Refresh()
}

// CreateRenderer implements [fyne.Widget].
func (t *track) CreateRenderer() fyne.WidgetRenderer {
	picture := canvas.NewRaster(t.paint)
	picture.SetMinSize(fyne.NewSize(0, trackHeight))
	return widget.NewSimpleRenderer(picture)
}

// paint gives even the shortest span a pixel.
func (t *track) paint(width, height int) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	scale := float32(height) / trackHeight
	pixel := max(1, int(scale))
	fill := func(from, to time.Time, tall int, ink color.Color) {
		left := min(width-pixel, int(t.axis.share(from)*float64(width)))
		right := max(left+pixel, int(math.Round(t.axis.share(to)*float64(width))))
		top := (height - tall) / 2
		draw.Draw(picture, image.Rect(left, top, right, top+tall), image.NewUniform(ink), image.Point{}, draw.Src)
	}
	for _, at := range t.axis.ticks() {
		fill(at, at, height, theme.Color(theme.ColorNameSeparator))
	}
	for _, l := range looks {
		ink := theme.Color(l.color)
		for _, span := range t.lane {
			if l.states.Has(span.State) {
				fill(span.From, span.To, int(l.height*scale), ink)
			}
		}
	}
	return picture
}

// MouseIn implements [desktop.Hoverable].
func (t *track) MouseIn(e *desktop.MouseEvent) { t.MouseMoved(e) }

// MouseMoved implements [desktop.Hoverable]. It tells of the state under the pointer.
func (t *track) MouseMoved(e *desktop.MouseEvent) {
	share := float64(e.Position.X / t.Size().Width)
	i := slices.IndexFunc(t.lane, func(s history.Span) bool { return t.axis.share(s.From) <= share && share < t.axis.share(s.To) })
	if i == t.pointed {
		return
	}
	t.pointed = i
	if i < 0 {
		t.env.HideTip()
		return
	}
	span := t.lane[i]
	clock := func(at time.Time) string { return at.In(t.env.Now().Location()).Format("15:04") }
	l := t.env.Language
	t.env.ShowTip(t, words.Join(words.State(l, span.State), clock(span.From)+"–"+clock(span.To), words.Elapsed(l, span.To.Sub(span.From))))
}

// MouseOut implements [desktop.Hoverable].
func (t *track) MouseOut() {
	t.pointed = -1
	t.env.HideTip()
}
