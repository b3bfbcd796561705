package opencode

import (
	"fmt"
	"testing"

	"agentdeck/core/session"
)

func TestVersion2TakesADialogThatLingersForAnsweredWithThePluginToo(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	f.Write("agentdeck/-7.json", fmt.Sprintf(`{"shown":"a","activities":[{"id":"a","busy":true,"since":%d}]}`, f.Tick().UnixMilli()))
	dialog := session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsInput), At: f.Tick()}
	f.add("a", "assistant", replied2)
	f.LookOnce()
	if got := f.Verdict(dialog).State; got != session.Running {
		t.Errorf("it is %s", got)
	}
	f.add("a", "idle", `{"outcome":"succeeded"}`)
	f.LookOnce()
	if got := f.Verdict(dialog).State; got != session.Running {
		t.Errorf("once the turn has ended, it is %s", got)
	}
}
