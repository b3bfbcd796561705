package viewer

import (
	"testing"
	"time"

	"agentdeck/providers/proc"
)

// Tabs that are restored together start their sessions together.
func TestAZellijClientIsNotGuessedAmongSeveral(t *testing.T) {
	server := proc.Process{Started: time.Now()}
	old := proc.Process{PID: -1, Started: server.Started.Add(-time.Hour)}
	other := proc.Process{PID: -2, Started: server.Started.Add(-time.Second)}
	own := proc.Process{PID: -3, Started: server.Started}
	z := zellijSession{name: "work"}
	if got, err := z.client(server, []proc.Process{old, own}); err != nil || got.PID != own.PID {
		t.Errorf("of one that fits: %d and %v", got.PID, err)
	}
	if got, err := z.client(server, []proc.Process{other, own}); err == nil {
		t.Errorf("of two that fit, it took %d", got.PID)
	}
}
