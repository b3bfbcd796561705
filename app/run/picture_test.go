package run

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/testwait"
	"agentdeck/providers/terminal/relay/wire"
)

// fakePTY records what is typed.
type fakePTY struct {
	bytes.Buffer
	unread, typedAhead bool
}

func (*fakePTY) size() (width, height int) { return 20, 4 }
func (p *fakePTY) hasOutput() bool         { return p.unread }
func (p *fakePTY) hasInput() bool          { return p.typedAhead }
func (*fakePTY) redraw()                   {}
func (*fakePTY) foreground() int           { return 0 }

func drawn(output ...string) *wire.Screen {
	p := newPicture(20, 4)
	for _, chunk := range output {
		p.add([]byte(chunk), 0)
		p.screen(true)
	}
	return p.screen(true)
}

func TestATitleStaysOffTheScreen(t *testing.T) {
	for _, title := range []string{"✳ Claude", "✋ Action; required", "在本地"} {
		sequence := "\x1b]0;" + title + "\a"
		screen := drawn(sequence[:6], sequence[6:], "text")
		if screen.Title != title || screen.Text != "text" {
			t.Errorf("title %q and row %q, want %q and text", screen.Title, screen.Text, title)
		}
	}
}

func TestQueriesDoNotStallThePicture(t *testing.T) {
	screen := drawn(strings.Repeat("\x1b[6n\x1b[c\x1b]11;?\a", 100), "你好 ok")
	if screen.Text != "你好 ok" || screen.Stamp.X != 7 {
		t.Errorf("row %q, cursor %+v", screen.Text, screen.Stamp)
	}
}

func TestOnlyTheStylesThatTellAHintOrABoxAreKept(t *testing.T) {
	screen := drawn("\x1b[1m> \x1b[2mhint\x1b[22;44m x\x1b[m\x1b[4mN\x1b[0;90mext\x1b[m")
	if want := "> \x1b[m\x1b[2mhint\x1b[m\x1b[44m x\x1b[m\x1b[4mN\x1b[m\x1b[90mext\x1b[m\x1b[m"; screen.Text != want {
		t.Errorf("got %q, want %q", screen.Text, want)
	}
}

func TestAStatusKeepsNoText(t *testing.T) {
	for report, want := range map[string][2]string{
		"state=blocked:kind=permission:msg=c2VjcmV0": {"blocked", "permission"},
		"app=x:kind=secret:state=blocked":            {"blocked", ""},
		"state=done:title=secret":                    {"done", ""},
		"state=secret":                               {"working", ""},
		"?":                                          {"working", ""},
		"state=clear":                                {"", ""},
	} {
		status := drawn(statusPrefix+"state=working\a", statusPrefix+report+"\x1b\\").Status
		if got := [2]string{status.State, status.Kind}; got != want {
			t.Errorf("%s: %q, want %q", report, got, want)
		}
	}
}

func TestAPanicOfTheEmulatorCostsOnlyTheScreen(t *testing.T) {
	p := newPicture(20, 4)
	p.emulator.vt.RegisterOscHandler(99, func([]byte) bool { panic("a fault in the emulator") })
	p.add([]byte(ansi.SetModeBracketedPaste+"old\x1b]99;\a"), 0)
	p.screen(true)
	p.add([]byte("new"), 0)
	if screen := p.screen(true); screen.Text != "new" || !screen.Stamp.BracketedPaste {
		t.Errorf("after the panic: %+v", screen)
	}
}

func TestAnEmulatorThatHangsHoldsNothingBack(t *testing.T) {
	p := newPicture(20, 4)
	p.drawing.Lock()
	for range 200 {
		p.add(bytes.Repeat([]byte("flood\r\n"), 4000), 0)
	}
	p.resize(30, 4)
	p.add([]byte("last"), 0)
	if p.size > maxBacklog {
		t.Errorf("the backlog has grown to %d bytes", p.size)
	}
	p.drawing.Unlock()
	if screen := p.screen(true); screen.Text != "flood\nflood\nflood\nlast" || screen.Width != 30 {
		t.Errorf("after the flood: %+v", screen)
	}
}

func TestModesOutliveOutputThatIsDropped(t *testing.T) {
	p := newPicture(20, 4)
	p.drawing.Lock()
	p.add([]byte("\x1b[?1h\x1b[?2004l\x1b[?25l\x1b[?1004;2004h\x1b[?1l\x1b[?u"), 0)
	p.add(bytes.Repeat([]byte("flood\r\n"), maxBacklog/6), 0)
	p.drawing.Unlock()
	if got := p.screen(false).Stamp; !got.BracketedPaste || !got.CursorHidden || got.ApplicationCursor {
		t.Errorf("after the flood: %+v", got)
	}
}

func TestThePersonsKeysDoNotWaitForTheEmulator(t *testing.T) {
	pty := new(fakePTY)
	r := newRelay(pty)
	hung, released := make(chan struct{}), make(chan struct{})
	defer close(released)
	r.picture.emulator.vt.RegisterOscHandler(99, func([]byte) bool {
		close(hung)
		<-released
		return true
	})
	r.sawOutput([]byte("\x1b]99;\a"))
	go r.send(&wire.Keys{Data: "go", Text: ">", Expires: time.Now().Add(time.Hour)})
	<-hung
	passed := make(chan error, 1)
	go func() { passed <- r.passInput([]byte("a")) }()
	select {
	case err := <-passed:
		if err != nil || pty.String() != "a" {
			t.Errorf("the program got %q: %v", pty.String(), err)
		}
	case <-time.After(testwait.Timeout):
		t.Error("the key never reached the program")
	}
}

func TestALowerScreenKeepsItsFoot(t *testing.T) {
	for name, output := range map[string][2]string{
		"at rest":              {"1\r\n2\r\n你>\r\nfoot\x1b[3;4H", "好"},
		"with a scroll region": {"1\r\n2\r\n你>\r\nfoot\x1b[1;2r\x1b[3;4H", "好"},
		"inside a sequence":    {"1\r\n2\r\n你>\r\nfoot\x1b[3;4H\x1b[3", "1m好"},
		"inside a character":   {"1\r\n2\r\n你>\r\nfoot\x1b[3;4H" + "好"[:1], "好"[1:]},
	} {
		p := newPicture(20, 4)
		p.add([]byte(output[0]), 0)
		p.resize(20, 2)
		p.add([]byte(output[1]), 0)
		if got := p.screen(false).Text; got != "你>好\nfoot" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestTheCursorIsRestoredInBothWays(t *testing.T) {
	for _, pair := range [][2]string{{"\x1b7", "\x1b8"}, {"\x1b[s", "\x1b[u"}} {
		if got := drawn("> " + pair[0] + "\r\nfoot\x1b[<u!" + pair[1] + "text").Text; got != "> text\nfoot!" {
			t.Errorf("%q: %q", pair, got)
		}
	}
}

func TestFocusIsUnknownOnceItIsNoLongerReported(t *testing.T) {
	r := newRelay(new(fakePTY))
	r.sawOutput([]byte(ansi.SetModeFocusEvent))
	r.person.observe([]byte("\x1b[I"), time.Now())
	if focused := r.read(false).Person.Focused; focused == nil || !*focused {
		t.Error("the report was not taken")
	}
	r.sawOutput([]byte(ansi.ResetModeFocusEvent))
	if r.read(false).Person.Focused != nil {
		t.Error("the last report still counts")
	}
}

func TestNothingIsTypedAtTheWrongMoment(t *testing.T) {
	for name, c := range map[string]struct {
		happen func(*relay, *fakePTY)
		want   wire.Refusal
	}{
		"nothing":             {func(*relay, *fakePTY) {}, ""},
		"output further up":   {func(r *relay, _ *fakePTY) { r.sawOutput([]byte("\x1b7\x1b[Hspinner\x1b8")) }, ""},
		"the terminal answer": {func(r *relay, _ *fakePTY) { r.person.observe([]byte("\x1b[3;4R"), time.Now()) }, ""},
		"the cursor moves":    {func(r *relay, _ *fakePTY) { r.sawOutput([]byte("\r")) }, wire.Changed},
		"output below":        {func(r *relay, _ *fakePTY) { r.sawOutput([]byte("\x1b7\r\n1. Yes\x1b8")) }, wire.Changed},
		"output not yet read": {func(_ *relay, p *fakePTY) { p.unread = true }, wire.Changed},
		"keys not yet read":   {func(_ *relay, p *fakePTY) { p.typedAhead = true }, wire.Typing},
		"half a frame":        {func(r *relay, _ *fakePTY) { r.sawOutput([]byte(ansi.SetModeSynchronizedOutput)) }, wire.Changed},
		"the person types":    {func(r *relay, _ *fakePTY) { r.person.observe([]byte("a"), time.Now().Add(time.Hour)) }, wire.Typing},
	} {
		pty := new(fakePTY)
		r := newRelay(pty)
		r.sawOutput([]byte("reply\r\n> "))
		screen := r.read(false)
		c.happen(r, pty)
		got := r.send(&wire.Keys{Data: "go", Stamp: screen.Stamp, FirstRow: 1, Text: ">", Expires: time.Now().Add(time.Hour)})
		if typed := pty.String() == "go"; got != c.want || typed != (c.want == "") {
			t.Errorf("%s: refusal %q and typed %q, want refusal %q", name, got, pty.String(), c.want)
		}
	}
}

func TestInputIsToldApart(t *testing.T) {
	for want, sequences := range map[inputKind][]string{
		inputKey:    {"a", "你", "\r", "\x1b", "\x1b[", "\x1b]", "\x1b[A", "\x1b[97;5u", "\x1b[200~", "\x1b[15~"},
		inputMouse:  {"\x1b[<35;3;4M"},
		inputFocus:  {"\x1b[I"},
		inputBlur:   {"\x1b[O"},
		inputAnswer: {"\x1b[12;1R", "\x1b[?62;22c", "\x1b[?1u", "\x1b[?2026;2$y", "\x1b[8;24;80t", "\x1b]11;rgb:0/0/0\a", "\x1bP>|kitty\x1b\\"},
	} {
		for _, sequence := range sequences {
			if got := kindOf([]byte(sequence)); got != want {
				t.Errorf("%q is of kind %d, want %d", sequence, got, want)
			}
		}
	}
}

func TestThePersonIsKnownByFocusAndKeys(t *testing.T) {
	var p person
	now := time.Now()
	p.observe([]byte("\x1b[?62c"), now)
	if got := p.report(); got.Focused != nil || !got.LastInput.IsZero() {
		t.Errorf("after an answer alone: %+v", got)
	}
	p.observe([]byte("\x1b[Ix\x1b[O"), now)
	if got := p.report(); got.Focused == nil || *got.Focused || !got.LastInput.Equal(now) {
		t.Errorf("after a key and a change of focus: %+v", got)
	}
}

func FuzzPicture(f *testing.F) {
	f.Add([]byte("\x1b]0;✳\a\x1b[?1049h\x1b[2;3r你\x1b[5L"+statusPrefix+"state=done\a"), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, height uint8) {
		p := &picture{emulator: newEmulator(20, 4)}
		defer func() { _ = p.emulator.vt.Close() }()
		p.add(data, 0)
		p.resize(10, int(height)+1)
		p.add(data, 0)
		if screen := p.screen(true); len(data) > 0 && screen.Height != int(height)+1 {
			t.Errorf("%d rows, want %d", screen.Height, int(height)+1)
		}
		new(person).observe(data, time.Time{})
	})
}

func TestNeitherScreenKeepsWhatScrollsAway(t *testing.T) {
	e := newEmulator(20, 4)
	flood := []byte(strings.Repeat("line\r\n", 100) + ansi.EraseEntireScreen)
	e.write(flood, time.Time{})
	e.write(append([]byte(ansi.SetModeAltScreenSaveCursor), flood...), time.Time{})
	screens := screensOf(e.vt)
	for i := range screens {
		if kept := screens[i].Scrollback(); kept != nil && kept.Len() > 0 {
			t.Errorf("screen %d keeps %d rows", i, kept.Len())
		}
	}
}

func TestErasingTheScrollbackLeavesTheScreen(t *testing.T) {
	if screen := drawn("dialog" + ansi.EraseEntireDisplay); screen.Text != "dialog" {
		t.Errorf("the screen is %q", screen.Text)
	}
}

func TestAResizeChangesNothingUntilTheProgramDraws(t *testing.T) {
	const dialog = "one\ntwo\nRun it? Say [y/n]\n>"
	p := newPicture(20, 4)
	p.add([]byte(strings.ReplaceAll(dialog, "\n", "\r\n")), 0)
	p.resize(8, 1)
	if got := p.screen(false).Text; got != dialog {
		t.Errorf("in a smaller terminal: %q", got)
	}
	p.resize(20, 4)
	p.add([]byte("y"), 0)
	if got := p.screen(false).Text; got != dialog+"y" {
		t.Errorf("at the first size again: %q", got)
	}
}

func TestNothingIsTypedIntoRowsThatAResizeHasCut(t *testing.T) {
	const spinner = "\x1b7\x1b[H*\x1b8"
	for name, c := range map[string]struct {
		before        string
		width, height int
	}{
		"a draft beyond the edge":    {before: "\r\n>           draft\r\x1b[2C", width: 8, height: 4},
		"a wide one on the edge":     {before: "\r\n>      你\r\x1b[2C", width: 8, height: 4},
		"a dialog below the new end": {before: ansi.SetModeAltScreenSaveCursor + "\r\n> \x1b7\r\n\r\n1. Yes\x1b8", width: 20, height: 2},
	} {
		r := newRelay(new(fakePTY))
		send := func() (bool, wire.Refusal) {
			screen := r.read(false)
			_, box, _ := strings.Cut(screen.Text, "\n")
			return strings.Contains(box, wire.CutMark), r.send(&wire.Keys{Data: "go", Stamp: screen.Stamp, FirstRow: 1, Text: box, Expires: time.Now().Add(time.Hour)})
		}
		r.sawOutput([]byte(c.before))
		r.picture.resize(c.width, c.height)
		r.sawOutput([]byte(spinner))
		if cut, got := send(); !cut || got != wire.Cut {
			t.Errorf("%s: cut is %v, and the refusal %q", name, cut, got)
		}
		r.sawOutput([]byte("\r\x1b[J> "))
		if cut, got := send(); cut || got != "" {
			t.Errorf("%s, drawn again: cut is %v, and the refusal %q", name, cut, got)
		}
	}
}

func TestTheAlternateScreenTakesRoomOnlyWhileItIsShown(t *testing.T) {
	e := newEmulator(20, 4)
	spare := &screensOf(e.vt)[1]
	for _, step := range []struct {
		output, text string
		width        int
	}{
		{output: "main", text: "main", width: 1},
		{output: ansi.SetModeAltScreenSaveCursor + "\x1b[4;15Hfoot", text: "\n\n\n              foot", width: 20},
		{output: ansi.ResetModeAltScreenSaveCursor + "!", text: "main!", width: 1},
	} {
		e.write([]byte(step.output), time.Time{})
		if got := e.screen(false).Text; got != step.text || spare.Width() != step.width {
			t.Errorf("after %q: %q, and %d columns", step.output, got, spare.Width())
		}
	}
}

func TestRecordsWithAnIDAddUpToOneStatus(t *testing.T) {
	for reports, want := range map[string]string{
		"state=working state=done:id=a":                                           "working",
		"state=working state=clear:id=a":                                          "working",
		"state=blocked:id=a state=working":                                        "blocked",
		"state=blocked:id=a/b state=working state=clear:id=a":                     "working",
		"state=blocked:id=ab state=working state=clear:id=a":                      "blocked",
		"state=blocked:kind=auth state=blocked:kind=permission:id=a":              "blocked permission",
		"state=working:id=a state=done:id=b":                                      "working",
		"state=working:id=a state=error:id=b state=done:id=a":                     "error",
		"state=blocked:id=a state=done state=clear":                               "",
		"state=idle:app=first state=blocked:id=a state=working:app=second":        "working",
		"state=working state=blocked:id=" + strings.Repeat("long", maxRecordID/2): "working",
	} {
		var output []string
		for report := range strings.FieldsSeq(reports) {
			output = append(output, statusPrefix+report+"\a")
		}
		status := drawn(output...).Status
		if got := strings.TrimSpace(status.State + " " + status.Kind); got != want {
			t.Errorf("%s: %q, want %q", reports, got, want)
		}
	}
}

func TestAStatusIsDatedAnewForAnotherProgramOrAnotherWait(t *testing.T) {
	var records statusRecords
	for i, step := range []struct {
		report  string
		program int
		news    bool
	}{
		{report: "state=blocked", program: 7, news: true},
		{report: "state=blocked", program: 7},
		{report: "state=blocked", program: 8, news: true},
		{report: "state=blocked:id=a", program: 8, news: true},
		{report: "state=blocked:id=a", program: 8},
		{report: "state=working:id=b", program: 8},
	} {
		now := time.Unix(int64(i+1), 0)
		records.take("7501;"+step.report, step.program, now)
		if news := records.status.Since.Equal(now); news != step.news {
			t.Errorf("step %d is dated %v", i, records.status.Since)
		}
	}
}
