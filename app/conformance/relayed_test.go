package conformance

import (
	"fmt"
	"testing"

	"agentdeck/providers/providertest"
)

// relayedTable returns the table of the CLIs under agentdeck run.
func relayedTable(t *testing.T) string {
	clis := providertest.Relayed()
	var all []results
	for _, cli := range clis {
		all = append(all, readResults(t, cli))
	}
	return fmt.Sprintf("\nUnder `agentdeck run`, in a terminal with no tmux:\n\n%s", table(clis, all))
}
