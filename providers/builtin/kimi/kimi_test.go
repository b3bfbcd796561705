package kimi

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

func TestSafeIsRefusedWhereItWouldNotAsk(t *testing.T) {
	const setMode = `{"type":"permission.set_mode","mode":"%"}`
	for _, c := range []struct {
		settings, modes  string
		repository, safe bool
	}{
		{safe: true},
		{settings: "default_permission_mode = 'manual'", modes: "auto manual", safe: true},
		{settings: "default_permission_mode = 'yolo'"},
		{settings: "defaultPermissionMode = 'auto'"},
		{settings: "api_key = " + watchtest.Secret},
		{modes: "manual auto"},
		{repository: true},
		{repository: true, settings: "tools.disabled = ['Write']"},
		{repository: true, settings: "tools.disabled = ['Write', 'Edit']", safe: true},
	} {
		r := watchtest.New(t)
		r.Write("config.toml", c.settings)
		for mode := range strings.FieldsSeq(c.modes) {
			r.Append("sessions/wd_shop/session_1/"+mainLog, strings.Replace(setMode, "%", mode, 1))
		}
		if c.repository {
			r.Write("shop/.git", "gitdir: elsewhere")
		}
		err := cli{}.CheckSafe(t.Context(), provider.Agent{Home: r.Home, Dir: filepath.Join(r.Home, "shop", "src")}, "session_1")
		if (err == nil) != c.safe || err != nil && strings.Contains(err.Error(), watchtest.Secret) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestADialogThatIsLoggedAfterItsAnswerIsNone(t *testing.T) {
	for workSeen, want := range map[int64]session.State{1100: session.NeedsApproval, 2000: session.Running} {
		r := watchtest.New(t)
		r.Append(mainLog, `{"type":"turn.prompt","time":900}`, `{"type":"interaction.request","kind":"approval","id":"a","time":1000}`)
		c := newConversation(r.Home, provider.Agent{
			Working: func() bool { return true },
			Active:  func() (time.Time, bool) { return time.UnixMilli(workSeen), true },
		})
		for range 2 { // one that was passed on stays
			read, err := c.Read(t.Context(), time.Time{}, time.UnixMilli(2000))
			if got, _ := read.Verdict.Rank(); err != nil || got != want {
				t.Errorf("with work seen at %d ms, it is %s: %v", workSeen, got, err)
			}
			workSeen = 2000
		}
	}
}

func TestOnlyANamedOrGeneratedTitleShows(t *testing.T) {
	for kind, want := range map[string]string{"custom": "x", "generated": "x", "replaceable": "", "": ""} {
		if got := titleOf(gjson.Parse(`{"title":"x","titleKind":"` + kind + `"}`)); got != want {
			t.Errorf("a title of the kind %q shows as %q", kind, got)
		}
	}
}

func TestAForkCountsOnlyItsOwnAndAFailedEditNothing(t *testing.T) {
	const (
		usage = `{"type":"usage.record","time":1,"usage":{"inputOther":7,"inputCacheRead":2,"inputCacheCreation":1,"output":5}}` + "\n"
		edit  = `{"type":"context.append_loop_event","event":{"type":"tool.call","toolCallId":"c","name":"Edit",` +
			`"args":{"path":"a","old_string":"same\nold\n","new_string":"same\nnew\nmore\n"}}}` + "\n"
		result = `{"type":"context.append_loop_event","event":{"type":"tool.result","toolCallId":"c","result":{"isError":false}}}` + "\n"
	)
	failed := strings.Replace(result, "false", "true", 1)
	log := watchtest.Feed[wire](t, usage+edit+result+`{"type":"forked","time":2}`+"\n"+usage+edit+failed+edit+result)
	changes := log.edits.Changes()
	if log.tokens.Input != 10 || *changes.Added != 2 || *changes.Removed != 1 {
		t.Errorf("it has %+v, +%d and -%d", log.tokens, *changes.Added, *changes.Removed)
	}
}
