package discover

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// countingFinder is a CLI that knows in which folders its finder runs.
type countingFinder struct {
	provider.Provider
	running sync.Map
}

func (f *countingFinder) Find(ctx context.Context, home string, _ *tail.Watcher, _ func([]provider.Found)) error {
	f.running.Store(home, true)
	defer f.running.Delete(home)
	<-ctx.Done()
	return nil
}

func (f *countingFinder) runsIn(home string) bool {
	synctest.Wait()
	_, ok := f.running.Load(home)
	return ok
}

func TestAFinderStopsOnceNeitherTheConfigNorAnAgentNamesItsHome(t *testing.T) {
	clis := catalog.Builtin()
	for _, cli := range clis.All() {
		cli.Provider = nil // so that none of them has a finder
	}
	cli := clis.All()[0]
	synctest.Test(t, func(t *testing.T) {
		f := new(countingFinder)
		cli.Provider = f
		d := New(nil, new(problemSink), slog.New(slog.DiscardHandler))
		close(d.ready)
		configure := func(homes ...string) {
			d.Configure(Options{Catalog: clis, Home: "/nobody", Homes: map[string][]string{cli.Name: homes}})
			d.startFinders(t.Context())
		}
		configure("/kept", "/dropped")
		d.startFinder(t.Context(), cli, "/used")
		d.startFinder(t.Context(), cli, "/left")
		d.agents[session.Key{PID: 1}] = &agent{name: cli.Name, Agent: provider.Agent{Home: "/used"}}

		configure("/kept")
		if f.runsIn("/dropped") || !f.runsIn("/left") {
			t.Error("only the home that left the config must be given up at once")
		}
		d.stopUnusedFinders(time.Now().Add(2 * finderLinger))
		for home, want := range map[string]bool{"/kept": true, "/used": true, "/left": false} {
			if got := f.runsIn(home); got != want {
				t.Errorf("later, the finder in %s runs: %t", home, got)
			}
		}
	})
}
