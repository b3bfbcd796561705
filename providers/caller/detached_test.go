package caller

import (
	"os"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/proc"
)

func TestAMarkThatTheSuspectDoesNotSetLeavesTheAgentUnknown(t *testing.T) {
	self, err := proc.Stat(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	marks := []string{"KILO", "OPENCODE"} // Kilo sets both
	for provider, want := range map[string]bool{"kilo": true, "opencode": false} {
		sessions := []session.Session{{Key: self.Key(), Place: session.Place{Provider: provider}}}
		starter := soleSuspect(catalog.Builtin(), []session.Key{self.Key()}, marks, sessions)
		if known := starter != nil; known != want {
			t.Errorf("with %s as the suspect, known is %t", provider, known)
		}
	}
}
