package gemini

import (
	"testing"
	"time"

	"agentdeck/providers/provider"
)

func TestAStartingProcessNeverTakesATasksChat(t *testing.T) {
	root := newFixture(t)
	root.Pass(time.Hour)
	a, task := root.another(), root.another()
	id := provider.NewTaskID()
	task.name = "tmp/shop/chats/session-" + task.Now.UTC().Format("2006-01-02T15-04-") + id[:8] + ".jsonl"
	task.write(`{"sessionId":"` + id + `","startTime":"$T","kind":"main"}`)
	task.say()
	task.say()
	a.WantInput(0)
	a.open()
	a.say()
	a.WantInput(1000)
}
