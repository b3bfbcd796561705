package workspace

import (
	"testing"

	"agentdeck/app/store"
	"agentdeck/core/session"
)

func TestOnlyAConversationThatIsOpenedAgainGetsItsName(t *testing.T) {
	run := func(id string, pid int, status store.RunStatus, name string) store.Run {
		return store.Run{Past: session.Past{Provider: "a", ID: id}, Key: session.Key{PID: pid}, Status: status, Name: name}
	}
	old := []store.Run{run("open", 1, store.Live, "one"), run("left", 1, store.Ended, "two"), run("", 2, store.Ended, "three")}
	for what, test := range map[string]struct {
		run  store.Run
		want string
	}{
		"still open, so the person may take the name away": {run: run("open", 1, store.Live, "")},
		"opened again in the same process":                 {run: run("left", 1, store.Live, ""), want: "two"},
		"resumed by a new process":                         {run: run("left", 3, store.Live, ""), want: "two"},
		"another in the same folder, with no id":           {run: run("", 3, store.Live, "")},
	} {
		if got := earlierName(test.run, old); got != test.want {
			t.Errorf("%s: got %q, want %q", what, got, test.want)
		}
	}
}
