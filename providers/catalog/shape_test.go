package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/rules"
)

// The test of each CLI's rules says what its captures are, so those rules can judge here.
func TestShapeAloneFindsNineInTenRecordedDialogsAndNoOtherScreen(t *testing.T) {
	for _, k := range Builtin().clis {
		withoutDialogs := *k.Set
		withoutDialogs.Screen = slices.DeleteFunc(slices.Clone(k.Screen), func(r rules.Rule) bool { return r.State&session.Blocked != 0 })
		// A user's rule file may know nothing of the CLI's screens, save its menus.
		bare := rules.Set{Menu: k.Menu}
		for name, set := range map[string]*rules.Set{"without its dialog rules": &withoutDialogs, "with no rules": &bare} {
			dialogs, aboveBox, missed := 0, 0, []string{}
			for file, screen := range captures(t, k.Name) {
				isDialog, found := k.ReadScreen(screen).States.Within(session.Blocked), set.Read(screen, "").Shaped
				if isDialog && coversItsBox(k, screen) { // a shape is in place of the input box
					aboveBox++
					continue
				}
				if isDialog {
					dialogs++
				}
				if isDialog && !found {
					missed = append(missed, file)
				}
				if found && !isDialog {
					t.Errorf("%s, %s: %s is taken for a dialog", k.Name, name, file)
				}
			}
			t.Logf("%s, %s: found %d of %d, and missed %v", k.Name, name, dialogs-len(missed), dialogs, missed)
			if 10*len(missed) > dialogs || dialogs+aboveBox == 0 && k.Screen != nil {
				t.Errorf("%s, %s: of %d dialogs it missed %v", k.Name, name, dialogs, missed)
			}
		}
	}
}

// coversItsBox reports whether the input box is still drawn, and a rule of its own keeps keys out of that.
func coversItsBox(k *CLI, screen string) bool {
	screen = strings.TrimSpace(screen)
	if k.Prompt == nil || !k.Prompt.Box.MatchString(screen) {
		return false
	}
	_, takesKeys := k.Prompt.Read(screen, screen)
	return !takesKeys
}

// captures returns the recorded screens of a CLI, by their files' names.
func captures(t testing.TB, cli string) map[string]string {
	files, _ := filepath.Glob(filepath.Join("..", "builtin", cli, "testdata", "screens", "*.txt")) // the pattern is sound
	screens := map[string]string{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		screens[filepath.Base(file)] = string(data)
	}
	return screens
}
