package conformance

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentdeck/providers/providertest"
)

// twinOf returns the results of a relayed CLI's twin in tmux.
func twinOf(t *testing.T, cli *providertest.CLI) results {
	return readResults(t, &providertest.CLI{Name: strings.TrimSuffix(cli.Name, providertest.RelayedSuffix)})
}

func TestEachCLIHasUnderTheRelayWhatItHasInTmux(t *testing.T) {
	for _, cli := range providertest.Relayed() {
		relayed, inTmux := readResults(t, cli), twinOf(t, cli)
		if (relayed.controls.Trials > 0) != (inTmux.controls.Trials > 0) {
			t.Errorf("%s has %d trials of the race, and in tmux %d", cli.Name, relayed.controls.Trials, inTmux.controls.Trials)
		}
		relayed.controls.Trials = inTmux.controls.Trials
		if diff := cmp.Diff(inTmux, relayed, cmp.AllowUnexported(results{})); diff != "" {
			t.Errorf("%s (-tmux +run):\n%s", cli.Name, diff)
		}
	}
}
