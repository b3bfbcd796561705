//go:build e2e && windows

package e2ewindows

import (
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func TestPiTakesItsControlsThroughItsPluginsPipe(t *testing.T) {
	u := newUser(t)
	node := u.tool(`windows\nodejs\node.exe`)
	model := mockmodel.Start(t)
	u.write(`.pi\agent\models.json`, providertest.PiModels(model))
	u.write(`.pi\agent\settings.json`, []byte(`{"defaultProvider":"mock","defaultModel":"mock-model","enableInstallTelemetry":false}`))
	t.Setenv("PI_OFFLINE", "1")
	u.startApp("daemon")
	u.run("integration", "install", "pi", "--yes")
	u.openConsole(node, u.tool(`lib\node_modules\@earendil-works\pi-coding-agent\dist\bundle\cli.js`))
	u.awaitState("pi-1", session.Idle)

	said := model.Turn(mockmodel.Say, providertest.Pi().Tools, "")
	u.run("queue", "pi-1", said.Prompt)
	u.awaitState("pi-1", session.Done)
	if replies := said.Served().Replies; replies != 1 {
		t.Fatalf("the prompt got %d replies", replies)
	}

	slow := model.Turn(mockmodel.Slow, providertest.Pi().Tools, "")
	u.run("queue", "pi-1", slow.Prompt)
	u.awaitState("pi-1", session.Running)
	u.run("interrupt", "pi-1")
	u.awaitState("pi-1", session.Idle)

	u.run("close", "pi-1", "--yes")
	u.await("its end", func(s deck.Status) bool { return len(s.Sessions) == 0 })
}
