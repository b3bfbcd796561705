//go:build unix

package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/providers/providertest"
)

// oddFolder has each kind of character that is changed where text is shown.
const oddFolder = " a\u00a0b\u3000c\td\ne\x1b[2Jf\u009bg\u202eh "

// harmless returns what a command prints, which must hold nothing that a terminal obeys.
func (u *user) harmless(args ...string) []byte {
	u.T.Helper()
	out := u.Run(args...)
	obeyed := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	if strings.ContainsFunc(out, obeyed) {
		u.T.Errorf("%s printed %+q", args, out)
	}
	return []byte(out)
}

func TestASessionsPathIsRealInJSONAndHarmlessAsText(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	dir := filepath.Join(u.Home, oddFolder)
	u.StandIn(providertest.Options{Dir: dir})
	u.Sees("claude-1:idle")
	u.seesPanes()
	var status protocol.Status
	u.Must(json.Unmarshal(u.harmless("status", "--json"), &status))
	if got := status.Sessions[0].Dir; got != dir {
		t.Errorf("its folder is %+q, want %+q", got, dir)
	}
	u.harmless("status")
	u.harmless("status", "--format", "waybar")
	if shown := deck.Folder(dir); shown != "a b c d e\ufffd[2Jf\ufffdgh" || status.Sessions[0].Title != shown {
		t.Errorf("its folder shows as %+q, and its title as %+q", shown, status.Sessions[0].Title)
	}
}

func TestATasksPathIsRealInJSONAndHarmlessAsText(t *testing.T) {
	u := newDelegator(t, "")
	dir := filepath.Join(u.Home, oddFolder)
	u.Must(os.Mkdir(dir, 0o700))
	u.delegate("odd", "\xff\xfeh\x00a\x00n\x00g\x00", "--dir", dir) // UTF-16, as PowerShell saves it
	var info protocol.TaskInfo
	u.Must(json.Unmarshal(u.harmless("delegate", "status", "odd", "--json"), &info))
	if info.Dir != dir || !info.Alive {
		t.Errorf("it is %+v, want it alive in %+q", info, dir)
	}
	u.harmless("delegate", "status", "odd")
}
