package deck_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/language"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// inChinese is a rig that speaks Chinese from before its first press.
func inChinese(r *rig) *rig {
	r.model.Language = language.Chinese
	return r
}

func TestPagesInChineseMatchTheirGoldenFrames(t *testing.T) {
	waiting := func(s *session.Session) { s.State = session.NeedsApproval }
	for name, r := range map[string]*rig{
		"empty":   inChinese(newRig()),
		"home":    inChinese(home(waiting)).change(troubled),
		"alert":   inChinese(scenes()["alert-approval"]),
		"limit":   inChinese(atLimit()),
		"actions": inChinese(home(func(*session.Session) {})).tap(3),
		"notice":  inChinese(newRig()).tap(4),
	} {
		path, got := filepath.Join("testdata", "zh-"+name+".txt"), r.frame().String()
		if got != string(golden(t, path, []byte(got))) {
			t.Errorf("the frame differs from %s; if that is meant, run with -update\n%s", path, got)
		}
	}
}

func TestTheDisplayHasAGlyphForEveryTranslation(t *testing.T) {
	draw := func(r rune) (f screen.Frame) {
		p := f.Pen(0, 0, screen.Width)
		p.Text(string(r))
		return f
	}
	unknown := draw('\ufffd')
	for _, name := range []string{"deck.txt", "messages.txt"} {
		text, err := os.ReadFile(filepath.Join("../language/zh", name))
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range strings.ReplaceAll(string(text), "\n", "") {
			if draw(r) == unknown {
				t.Errorf("%s: the display cannot draw %q", name, r)
			}
		}
	}
}
