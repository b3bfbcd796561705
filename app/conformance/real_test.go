//go:build conformance

package conformance

import (
	"cmp"
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/providers/providertest"
)

func TestMain(m *testing.M) { providertest.MainIsolated(m) }

var record = flag.Bool("record", false, "write the recording and results of each CLI that passes the whole table")

func TestReal(t *testing.T) {
	onEach(t, withRelayed(providertest.CLIs()), conform)
	if *record {
		t.Cleanup(func() { savePages(t) })
	}
}

// onEach runs a test on each CLI, side by side with all the others.
func onEach(t *testing.T, clis []*providertest.CLI, test func(t *testing.T, program string, cli *providertest.CLI)) {
	program := providertest.Build(t)
	t.Parallel()
	for _, cli := range clis {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			test(t, program, cli)
		})
	}
}

// withRelayed adds the CLIs under agentdeck run.
func withRelayed(clis []*providertest.CLI) []*providertest.CLI {
	return append(clis, providertest.Relayed()...)
}

// plainCLIs leaves out the variants.
func plainCLIs() []*providertest.CLI {
	return slices.DeleteFunc(providertest.CLIs(), func(cli *providertest.CLI) bool { return cli.Name != cmp.Or(cli.Prefix, cli.Provider) })
}

// conform runs the table on one stage, and on a new one after a failure.
func conform(t *testing.T, program string, cli *providertest.CLI) {
	seen := newResults(cli)
	owner := &sharedTB{TB: t}
	defer owner.end()
	var s *stage
	for _, sc := range applicable(cli) {
		passed := t.Run(sc.name, func(t *testing.T) {
			owner.TB = t
			if s == nil {
				s = newStage(owner, program, cli, seen)
			}
			s.play(sc)
			seen.Passed = append(seen.Passed, sc.name)
		})
		if owner.TB = t; !passed {
			owner.end()
			s = nil
		}
	}
	if cli.Integrated {
		t.Run("integration", func(t *testing.T) { newStage(t, program, cli, newResults(cli)).checkIntegration() })
	}
	if !*record {
		return
	}
	if t.Failed() || len(seen.Passed) < len(applicable(cli)) {
		t.Fatal("nothing was recorded, because not every scenario ran and passed")
	}
	summary, err := json.MarshalIndent(seen, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	save(t, resultsPath(cli), append(summary, '\n'))
	if recorder, ok := s.world.(*recorder); ok {
		save(t, recordingPath(cli), recorder.out.Bytes())
	}
}

// newRig returns a rig whose panes are shown in a terminal, as people have them.
func newRig(t testing.TB, program string) *apptest.Rig {
	rig := apptest.New(t, program)
	rig.Display = providertest.Dark
	return rig
}

func newStage(t testing.TB, program string, cli *providertest.CLI, seen *results) *stage {
	s := &stage{cli: cli, rig: newRig(t, program), seen: seen, world: live{}}
	if version := s.rig.Version(cli); !strings.Contains(version, cli.Version()) {
		if *record {
			t.Fatalf("%s is installed, but the pin is %s", version, cli.Package)
		}
		t.Logf("running %s, not the pinned %s", version, cli.Package)
	}
	if cli.Integrated {
		s.integrate()
	}
	if *record && !cli.Relayed { // it leaves the same evidence as its twin
		words, err := readVocabulary(cli.Provider, cmp.Or(cli.Evidence.Ancestor, cli.Provider))
		if err != nil {
			t.Fatal(err)
		}
		s.world = newRecorder(s, words)
	}
	return s
}

// live is the world of real CLIs.
type live struct{}

func (live) start(a *agent, o providertest.Options) {
	a.real = a.stage.rig.Start(a.stage.cli, o)
	a.Terminal = a.real.Terminal
}

func (live) moment(_ []*agent, judge func()) { judge() }

// sharedTB lets a rig span subtests: failures go to the one that is running, and clean-up waits for end.
type sharedTB struct {
	testing.TB
	cleanups []func()
}

func (s *sharedTB) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

func (s *sharedTB) end() {
	for _, f := range slices.Backward(s.cleanups) {
		f()
	}
	s.cleanups = nil
}
