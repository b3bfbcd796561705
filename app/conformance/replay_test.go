package conformance

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestReplay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the recordings are of Linux")
	}
	program := providertest.Build(t)
	// A replay mostly waits, so all run at once, whatever the number of cores.
	var all sync.WaitGroup
	for _, cli := range providertest.CLIs() {
		all.Go(func() { t.Run(cli.Name, func(t *testing.T) { replay(t, program, cli) }) })
	}
	all.Wait()
}

func replay(t *testing.T, program string, cli *providertest.CLI) {
	recording, err := os.ReadFile(recordingPath(cli))
	if err != nil {
		t.Fatalf("%v; record it (docs/conformance.md)", err)
	}
	// A whole frame reaches AgentDeck at once, and it reads its sources in no set order.
	s := &stage{cli: cli, rig: apptest.New(t, program), seen: newResults(cli), slack: session.SetOf(session.Idle)}
	p := newPlayer(s, string(recording))
	s.world = p
	for _, sc := range applicable(cli) {
		s.play(sc)
		t.Log("passed", sc.name)
	}
	if len(p.lines) > 0 {
		t.Errorf("%d lines of the recording were never played; record again", len(p.lines))
	}
}

func TestRecordingsAreSmallAndNameNoMachine(t *testing.T) {
	const maxSize = 400 << 10
	for _, cli := range providertest.CLIs() {
		data, _ := os.ReadFile(recordingPath(cli)) // the replay reports a missing one
		if len(data) > maxSize {
			t.Errorf("%s has %d bytes", recordingPath(cli), len(data))
		}
		for _, path := range []string{"/tmp/", "/Users/"} {
			if strings.Contains(strings.ReplaceAll(string(data), ".gemini/tmp/", ""), path) {
				t.Errorf("%s names %s", recordingPath(cli), path)
			}
		}
	}
}
