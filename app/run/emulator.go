package run

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
	"github.com/charmbracelet/x/vt"

	"agentdeck/providers/terminal/relay/wire"
)

// The size of a terminal that gives none, and the largest that is pictured.
const (
	defaultWidth, defaultHeight = 80, 24
	maxSide                     = 1000
)

// maxTitle bounds a title, in bytes.
const maxTitle = 1024

// maxString bounds a sequence such as a title or a status, in bytes. x/vt would set aside 4 MiB, and fill that with an image.
const maxString = 4096

// emulator is x/vt, with what it does not keep: the title, the modes and the program's status.
type emulator struct {
	vt            *vt.Emulator
	width, height int
	title         string
	modes         map[ansi.Mode]bool
	statuses      statusRecords
	// now is when the output that is being drawn came, and program the process group that was then in front.
	now     time.Time
	program int
}

// keepUTF8InStrings mends x/ansi's parser, which ends a string at the byte 0x9C even inside a character, such as ✳.
// The rest of a title would then be drawn on the screen.
var keepUTF8InStrings = sync.OnceFunc(func() {
	for _, state := range []parser.State{parser.OscStringState, parser.DcsStringState, parser.ApcStringState} {
		parser.Table.AddRange(0x80, 0xFF, state, parser.PutAction, state)
	}
})

func newEmulator(width, height int) *emulator {
	keepUTF8InStrings()
	e := &emulator{modes: map[ansi.Mode]bool{}}
	e.setSize(width, height)
	e.restart()
	return e
}

func (e *emulator) setSize(width, height int) {
	if width <= 0 || height <= 0 {
		width, height = defaultWidth, defaultHeight
	}
	e.width, e.height = min(width, maxSide), min(height, maxSide)
}

// restart begins again from a blank screen. The modes stay, since programs set them only once.
func (e *emulator) restart() {
	if e.vt != nil {
		_ = e.vt.Close() // it only closes a pipe
	}
	e.vt = vt.NewEmulator(e.width, e.height)
	(*unexported[*ansi.Parser](e.vt, "parser")).SetDataSize(maxString)
	screens := screensOf(e.vt)
	for i := range screens {
		screens[i].SetScrollback(nil)
	}
	e.fitAltScreen(false)
	e.vt.SetCallbacks(vt.Callbacks{
		AltScreen:   e.fitAltScreen,
		EnableMode:  func(mode ansi.Mode) { e.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { delete(e.modes, mode) },
	})
	e.vt.RegisterOscHandler(0, e.takeTitle)
	e.vt.RegisterOscHandler(2, e.takeTitle)
	e.vt.RegisterOscHandler(statusCommand, e.takeStatus)
	e.vt.RegisterCsiHandler('u', e.restoreCursor)
	e.vt.RegisterCsiHandler('J', ignoreScrollbackErase)
	delete(e.modes, ansi.ModeSynchronizedOutput)
	// The real terminal answers the program's queries.
	go func(answers io.Reader) { _, _ = io.Copy(io.Discard, answers) }(e.vt)
}

// unexported returns a field of one of x/vt's structs. It offers no other way to bound its memory.
func unexported[Field, Struct any](of *Struct, name string) *Field {
	field := reflect.ValueOf(of).Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Interface().(*Field)
}

// screensOf returns the main and the alternate screen.
func screensOf(e *vt.Emulator) *[2]vt.Screen { return unexported[[2]vt.Screen](e, "scrs") }

// fitAltScreen gives the alternate screen its cells, of 112 bytes each, only while it is shown. It always starts blank.
func (e *emulator) fitAltScreen(shown bool) {
	alt := &screensOf(e.vt)[1]
	*unexported[*uv.RenderBuffer](alt, "buf") = nil
	if shown {
		alt.Resize(e.width, e.height)
	} else {
		alt.Resize(1, 1)
	}
}

// ignoreScrollbackErase takes CSI 3 J, at which x/vt would erase the screen too.
func ignoreScrollbackErase(params ansi.Params) bool {
	what, _, _ := params.Param(0, 0)
	return what == 3
}

func (e *emulator) takeTitle(data []byte) bool {
	_, title, _ := bytes.Cut(data, []byte(";"))
	e.title = string(title[:min(len(title), maxTitle)])
	return true
}

func (e *emulator) takeStatus(data []byte) bool {
	e.statuses.take(string(data), e.program, e.now)
	return true
}

// restoreCursor takes CSI u, which x/vt knows only as ESC 8.
func (e *emulator) restoreCursor(ansi.Params) bool {
	_, _ = e.vt.WriteString(ansi.RestoreCursor) // it fails only once closed
	return true
}

func (e *emulator) write(output []byte, now time.Time) {
	e.now = now
	_, _ = e.vt.Write(output) // it fails only once closed
}

func (e *emulator) screen(styled bool) *wire.Screen {
	rows := make([]string, e.vt.Height())
	for y := range rows {
		rows[y] = e.row(y, styled)
	}
	cursor := e.vt.CursorPosition()
	return &wire.Screen{
		Width:  e.vt.Width(),
		Height: e.vt.Height(),
		Text:   strings.TrimRight(strings.Join(rows, "\n"), "\n"),
		Title:  e.title,
		Status: e.statuses.status,
		Stamp: wire.Stamp{
			X:                 cursor.X,
			Y:                 cursor.Y,
			CursorHidden:      e.vt.CursorHidden(),
			BracketedPaste:    e.modes[ansi.ModeBracketedPaste],
			ApplicationCursor: e.modes[ansi.ModeCursorKeys],
		},
	}
}

// row returns a row's text. If it is styled, it has those styles that tell a placeholder or a shaded box from other text.
func (e *emulator) row(y int, styled bool) string {
	var row strings.Builder
	var last uv.Style
	for x := range e.vt.Width() {
		cell := e.vt.CellAt(x, y)
		if cell == nil || cell.Width == 0 { // the second half of a wide character
			continue
		}
		style := uv.Style{Fg: cell.Style.Fg, Bg: cell.Style.Bg, Underline: cell.Style.Underline, Attrs: cell.Style.Attrs & (uv.AttrFaint | uv.AttrReverse)}
		if styled && !style.Equal(&last) {
			row.WriteString(ansi.ResetStyle + style.String())
			last = style
		}
		row.WriteString(cell.Content)
	}
	if !last.IsZero() {
		row.WriteString(ansi.ResetStyle)
	}
	return strings.TrimRight(row.String(), " ")
}
