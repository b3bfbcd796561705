//go:build e2e && pictures && linux

package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"agentdeck/core/language"
	"agentdeck/core/screen"
	"agentdeck/ui/window/kit"
)

const picturesDir = "../../docs/images/"

// pictureArea has the window, the notification and the tray.
var pictureArea = image.Rect(210, 0, screenWidth, 810)

// pictureLanguages has what ends a picture's name, and the locale that it is taken in.
var pictureLanguages = map[string]string{"": "en_US.UTF-8", "-zh": "zh_CN.UTF-8"}

// TestPicturesOfAnAlert records the manual's pictures from agentdeck demo.
func TestPicturesOfAnAlert(t *testing.T) {
	for suffix, locale := range pictureLanguages {
		t.Run(locale, func(t *testing.T) {
			d := newDesktop(t)
			d.Setenv("LANGUAGE", locale)
			d.Setenv("LC_ALL", locale)
			f, still := d.filmTheDemo()
			d.savePicture("desktop"+suffix, still)
			var animation bytes.Buffer
			d.Must(gif.EncodeAll(&animation, f.gif()))
			d.Must(os.WriteFile(picturesDir+"demo"+suffix+".gif", animation.Bytes(), 0o644))
		})
	}
}

// TestPicturesOfTheWelcome takes it from the demo too, whose machine has agents' CLIs, and no path of the test's.
func TestPicturesOfTheWelcome(t *testing.T) {
	for suffix, locale := range pictureLanguages {
		t.Run(locale, func(t *testing.T) {
			l := language.OfLocale(locale)
			d := newDesktop(t)
			d.Setenv("LANGUAGE", locale)
			d.Setenv("LC_ALL", locale)
			d.startPanel()
			d.Spawn("demo")
			w := d.deckWindow()
			d.xdotool("windowmove", "--sync", w, 20, 60)
			d.activate(w)
			d.clickOn(l.Phrase("Settings"))
			d.clickOn(l.Phrase("Review…"))
			d.clickAt(d.readBeside(l.Phrase("Approve"), d.read(l.Phrase("Not now"))))
			d.read(l.Phrase("Approved"))
			general := d.read(l.Phrase("Keep the window on top"))
			d.xdotool("mousemove", general.X, general.Y, "click", "--repeat", 30, 5)
			d.clickOn(l.Phrase("Show the welcome page"))
			d.read(l.Phrase("Preview"))
			card := d.belowDeck().Rect
			card.Min.Y += 3 // the edge of the deck
			card.Max.Y = d.read(l.Tr("File that it changes: {path}", "/demo/autostart")).Y + 24
			d.savePicture("welcome"+suffix, d.grab(card))
		})
	}
}

func (d *desktop) savePicture(name string, img image.Image) {
	var picture bytes.Buffer
	d.Must(png.Encode(&picture, img))
	d.Must(os.WriteFile(picturesDir+name+".png", picture.Bytes(), 0o644))
}

// filmTheDemo also returns the moment at which its first alert stands.
func (d *desktop) filmTheDemo() (f film, still *image.RGBA) {
	han, err := os.ReadFile("../../ui/window/font/han.ttf")
	d.Must(err)
	d.Write(".fonts/han.ttf", han) // for the notification, on a system that has no such font
	d.startPanel()
	notifications := d.startDunst()

	// The demo's script starts with it, so a first run arranges the window, which the second remembers.
	first := d.Spawn("demo")
	w := d.deckWindow()
	d.xdotool("windowmove", "--sync", w, pictureArea.Min.X+20, 68)
	var display image.Rectangle
	d.Wait("the window to draw", func() bool {
		display = extent(d.grab(d.bounds(w)), kit.Glass)
		return display.Dx() > 3*screen.Width
	})
	d.Wait("the position to be kept", func() bool {
		return bytes.Contains([]byte(d.RunProgram(d.Program, "status", "--demo", "--json")), fmt.Appendf(nil, `"position":{"x":%d,`, d.bounds(w).Min.X))
	})
	first.Stop()
	d.awaitNoWindow()
	notifications.await(0)
	d.Spawn("demo")
	d.Wait("the window to return", func() bool { return extent(d.grab(display), kit.Glass) == display })
	d.xdotool("windowsize", "--sync", d.deckWindow(), 820, 732) // which holds all six agents

	record := func(length time.Duration) {
		for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(120 * time.Millisecond) {
			f.shots, f.times = append(f.shots, d.grab(pictureArea)), append(f.times, time.Now())
		}
	}
	press := func(key int) {
		d.xdotool("keydown", key)
		record(300 * time.Millisecond)
		d.xdotool("keyup", key)
	}
	d.Wait("an alert", func() bool {
		record(500 * time.Millisecond)
		return len(d.search("--class", "^Dunst$")) > 0
	})
	record(2500 * time.Millisecond)
	still = f.shots[len(f.shots)-1]
	press(3)
	record(3 * time.Second)
	press(2)
	record(2 * time.Second)
	return f, still
}

type film struct {
	shots []*image.RGBA
	times []time.Time
}

// gif leaves transparent what a frame shares with the one before.
func (f film) gif() *gif.GIF {
	palette, nearest := f.palette(), map[color.RGBA]uint8{}
	g := new(gif.GIF)
	for i, shot := range f.shots {
		frame := image.NewPaletted(image.Rectangle{Max: shot.Rect.Size()}, palette)
		for p := range frame.Pix {
			if i > 0 && pixel(shot, p) == pixel(f.shots[i-1], p) {
				continue
			}
			c := pixel(shot, p)
			if nearest[c] == 0 {
				nearest[c] = uint8(1 + palette[1:].Index(c))
			}
			frame.Pix[p] = nearest[c]
		}
		lasts := time.Second
		if i+1 < len(f.times) {
			lasts = f.times[i+1].Sub(f.times[i])
		}
		g.Image, g.Delay = append(g.Image, frame), append(g.Delay, int(lasts.Milliseconds()/10))
	}
	g.Config = image.Config{ColorModel: palette, Width: g.Image[0].Rect.Dx(), Height: g.Image[0].Rect.Dy()}
	return g
}

// palette is transparency, then the commonest colours.
func (f film) palette() color.Palette {
	counts := map[color.RGBA]int{}
	for _, shot := range f.shots {
		for p := 0; p < len(shot.Pix)/4; p += 7 {
			counts[pixel(shot, p)]++
		}
	}
	common := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return cmp.Compare(counts[b], counts[a]) })
	palette := color.Palette{color.Transparent}
	for _, c := range common[:min(len(common), 255)] {
		palette = append(palette, c)
	}
	return palette
}

func pixel(img *image.RGBA, n int) color.RGBA {
	return color.RGBA{img.Pix[4*n], img.Pix[4*n+1], img.Pix[4*n+2], 0xff}
}
