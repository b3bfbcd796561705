// Package rulestest checks screen rules against captures of the real CLI.
package rulestest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/rules"
)

// Screens checks the states, such as "idle|done", "running retrying" or "needs_input auth", that set gives to each named capture,
// at every width that testdata/screens/NAME-WIDTH.txt has it in. It also checks that no
// dialog counts when quoted above or inside box, the CLI's input box with %s for a draft.
func Screens(t *testing.T, set *rules.Set, box string, want map[string]string) {
	t.Helper()
	for name, states := range want {
		for _, file := range capturesOf(t, name) {
			capture, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			read := set.ReadScreen(string(capture))
			if describe(read) != states {
				t.Errorf("%s: got %q by %q, want %q", file, describe(read), read.Why, states)
			}
			for _, quoted := range []string{string(capture) + fmt.Sprintf(box, ""), fmt.Sprintf(box, capture)} {
				got := set.ReadScreen(quoted)
				if got.States&session.Blocked != 0 {
					t.Errorf("%s counts when quoted, by %q:\n%s", file, got.Why, quoted)
				}
			}
		}
	}
}

// Dialogs checks the options that set reads in each named capture, at every width. They are parted
// by " | ", with > before the one at the cursor and ~ before one that takes text; "" is no dialog.
// Captures have no styles, so what lit matches is given a background of its own.
// cut names the captures whose dialog starts above the screen.
func Dialogs(t *testing.T, set *rules.Set, lit *regexp.Regexp, want map[string]string, cut ...string) {
	t.Helper()
	for name, options := range want {
		for _, file := range capturesOf(t, name) {
			d := dialogIn(t, set, lit, file)
			got := labels(d)
			if got != options {
				t.Errorf("%s:\n got %s\nwant %s", file, got, options)
			}
			if d.Cut != slices.Contains(cut, filepath.Base(file)) {
				t.Errorf("%s: Cut is %v", file, d.Cut)
			}
		}
	}
}

func capturesOf(t *testing.T, name string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", "screens", name+"-*.txt")) // the pattern is sound
	if len(files) == 0 {
		t.Errorf("%s has no capture", name)
	}
	return files
}

func dialogIn(t *testing.T, set *rules.Set, lit *regexp.Regexp, file string) rules.Dialog {
	capture, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	screen := strings.TrimRight(regexp.MustCompile(`(?m) +$`).ReplaceAllString(string(capture), ""), "\n")
	backgrounds := make([]byte, len(screen))
	if lit != nil {
		for _, m := range lit.FindAllStringIndex(screen, -1) {
			copy(backgrounds[m[0]:], screen[m[0]:m[1]])
		}
	}
	if d, found := rules.ReadDialog(set.Answer, screen, backgrounds); found {
		return d
	}
	return rules.Dialog{}
}

func labels(d rules.Dialog) string {
	var all []string
	for i, o := range d.Options {
		if o.Typed {
			o.Label = "~" + o.Label
		}
		if i == d.Cursor {
			o.Label = ">" + o.Label
		}
		all = append(all, o.Label)
	}
	return strings.Join(all, " | ")
}

// Titles checks the states that set gives to each title.
func Titles(t *testing.T, set *rules.Set, want map[string]string) {
	t.Helper()
	for title, states := range want {
		got := set.ReadTitle(title).States.String()
		if got != states {
			t.Errorf("%s: got %q, want %q", title, got, states)
		}
	}
}

// Commands checks which command lines set takes for a session.
func Commands(t *testing.T, set *rules.Set, want map[string]bool) {
	t.Helper()
	for line, isSession := range want {
		got := set.Process.Match(strings.Fields(line)) != rules.NoMatch
		if got != isSession {
			t.Errorf("%s: got %v, want %v", line, got, isSession)
		}
	}
}

func describe(c session.Claim) string {
	if c.Retrying {
		return c.States.String() + " retrying"
	}
	return strings.TrimSpace(c.States.String() + " " + string(c.Failure))
}
