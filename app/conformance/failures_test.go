package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// failureCase is a way for the model to fail, and the reason that a session should then show.
type failureCase struct {
	title   string
	failure mockmodel.Failure
	reason  session.Reason
}

var failures = []failureCase{
	{title: "HTTP 401", failure: mockmodel.Unauthorized, reason: session.ReasonAuth},
	{title: "HTTP 429", failure: mockmodel.RateLimited, reason: session.ReasonLimit},
	{title: "Quota used up", failure: mockmodel.UsedUp, reason: session.ReasonLimit},
	{title: "HTTP 529", failure: mockmodel.Overloaded, reason: session.ReasonOverloaded},
	{title: "Dropped connection", failure: mockmodel.Dropped, reason: session.ReasonNetwork},
	{title: "Context too long", failure: mockmodel.TooLong, reason: session.ReasonContext},
}

const (
	retryRow   = "retry"
	statesPage = repository + "/docs/states.md"
)

// failureCLIs has each CLI, and the variants whose own word on a turn could hide a reason or a retry.
func failureCLIs() []*providertest.CLI {
	same := []string{"claude-statusline", "codex-embedded", "gemini-hooks"}
	return slices.DeleteFunc(providertest.CLIs(), func(cli *providertest.CLI) bool { return slices.Contains(same, cli.Name) })
}

func failuresPath(cli *providertest.CLI) string {
	return filepath.Join("testdata", cli.Name+".failures.json")
}

// readFailures returns the label that a CLI's session showed, by the name of the failure.
func readFailures(t *testing.T, cli *providertest.CLI) map[string]string {
	shown := map[string]string{}
	data, err := os.ReadFile(failuresPath(cli))
	if errors.Is(err, os.ErrNotExist) {
		return shown
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &shown); err != nil {
		t.Fatal(err)
	}
	return shown
}

func TestStatesPageShowsTheFailuresOfEveryCLI(t *testing.T) {
	for _, cli := range failureCLIs() {
		shown := readFailures(t, cli)
		if len(shown) != len(failures)+1 {
			t.Errorf("%s has not passed all of TestFailures with RECORD=1: %v", cli.Name, shown)
		}
	}
	want := withFailureTable(t)
	if *update {
		save(t, statesPage, want)
	}
	got, err := os.ReadFile(statesPage)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("docs/states.md is out of date (error: %v); run this test with -update", err)
	}
}

// withFailureTable returns the states page, with a table of the saved labels between its markers.
func withFailureTable(t *testing.T) []byte {
	rows := [][]string{{""}, {"---"}}
	for _, f := range failures {
		rows[0] = append(rows[0], f.title)
		rows[1] = append(rows[1], "---")
	}
	rows[0] = append(rows[0], "While it retries")
	rows[1] = append(rows[1], "---")
	for _, cli := range failureCLIs() {
		shown := readFailures(t, cli)
		row := []string{cli.Name}
		for _, f := range failures {
			label := cmp.Or(shown[string(f.failure)], "not run")
			if slices.Contains(cli.Untold, f.failure) {
				label += " (not told)"
			}
			row = append(row, label)
		}
		rows = append(rows, append(row, cmp.Or(shown[retryRow], "not run")))
	}
	var table strings.Builder
	for _, row := range rows {
		table.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return withGenerated(t, statesPage, table.String())
}
