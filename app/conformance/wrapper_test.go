package conformance

import (
	"fmt"
	"os/exec"
	"runtime"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestKeysPassOnlyAWrapperThatFillsItsPane(t *testing.T) {
	if _, err := exec.LookPath("script"); err != nil || runtime.GOOS != "linux" {
		t.Skip("it needs the script of util-linux")
	}
	program := providertest.Build(t)
	inside := func(t *testing.T, wrapper string) *typist {
		s := &stage{rig: apptest.New(t, program), scenario: t.Name()}
		agent := s.rig.StandIn(providertest.Options{Inside: wrapper})
		agent.Print("\x1b[?2004h")
		return &typist{desk: s.sitAt(agent.Terminal), agent: agent}
	}
	t.Run("whole", func(t *testing.T) {
		ty := inside(t, "script -qc %s /dev/null")
		ty.can("focus continue queue close")
		sent := ty.meanwhile(func() (string, bool) { return ty.try("", "queue", secret) })
		ty.accepts(secret)
		sent("Sent")
	})
	t.Run("split", func(t *testing.T) {
		ty := inside(t, "script -qc 'stty rows 12; exec '%s /dev/null")
		ty.until("in its pane, with no keys", func(x *session.Session) bool { return x.Pane != "" && fmt.Sprint(x.Can) == "[focus close]" })
		ty.refuses("inside another program", "continue")
		ty.show(unknownDialog + "\x1b[13Ha.txt\r\nthe editor's own text")
		ty.is(session.NeedsInput)
		ty.untouched()
	})
}
