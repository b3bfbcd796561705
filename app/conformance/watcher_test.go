package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"agentdeck/app/apptest"
	"agentdeck/app/client"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// watcher is `agentdeck daemon`, and `agentdeck status --json --follow` beside it.
type watcher struct {
	daemon, follower *apptest.Process
	stop             func()
	statuses         []deck.Status
	read, taken      int // bytes of the follower's output, and statuses
	fail             func(format string, args ...any)
}

// watch starts AgentDeck.
func (s *stage) watch() {
	w := new(watcher)
	w.fail = func(format string, args ...any) { s.rig.T.Fatalf(format, args...) }
	w.daemon = s.rig.Daemon()
	w.follower = s.rig.SpawnProgram(s.rig.Program, "status", "--json", "--follow")
	s.rig.Wait("the first status", func() bool { return strings.Contains(w.follower.Printed(), "\n") })
	stopFrames := s.watchFrames()
	w.stop = func() {
		stopFrames()
		w.follower.Kill()
		w.daemon.Kill()
	}
	s.deck = w
}

// watchFrames looks for the marker in every frame that the Bridge sends, until it is stopped.
func (s *stage) watchFrames() (stop func()) {
	conn, bridge := s.rig.DialBridge()
	frames := map[screen.Frame]bool{}
	var following sync.WaitGroup
	following.Go(func() {
		for view := range client.NewRemoteConn(conn, bridge.Token).Frames(context.Background()) {
			frames[view.Frame] = true
		}
	})
	stop = sync.OnceFunc(func() {
		conn.Close()
		following.Wait()
		for frame := range frames {
			if providertest.Shows(frame, mockmodel.Marker) {
				s.rig.T.Errorf("conversation text is in a frame:\n%s", frame)
			}
		}
	})
	s.rig.T.Cleanup(stop)
	return stop
}

// forget ends AgentDeck and removes its store, so that its next start is a first one.
func (s *stage) forget() {
	s.checkPrivacy()
	s.deck.stop()
	s.deck = nil
	if err := os.RemoveAll(s.rig.StatePath("")); err != nil {
		s.fail("%v", err)
	}
	for _, a := range s.agents {
		a.id, a.state = "", session.Unknown
	}
}

// run returns what a command of AgentDeck prints.
func (s *stage) run(args ...string) []byte {
	out, err := s.rig.Command(s.rig.Program, args...).CombinedOutput()
	if err != nil {
		s.rig.T.Errorf("%s: agentdeck %s: %v: %s", s.scenario, strings.Join(args, " "), err, out)
	}
	return out
}

// latest reads what the follower has printed, and returns the newest status.
func (w *watcher) latest() *deck.Status {
	for line := range bytes.Lines([]byte(w.follower.Printed()[w.read:])) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		var st protocol.Status
		if err := json.Unmarshal(line, &st); err != nil {
			w.fail("status printed %q: %v", line, err)
		}
		w.statuses, w.read = append(w.statuses, st.Domain()), w.read+len(line)
	}
	return &w.statuses[len(w.statuses)-1]
}

// take returns the statuses that are not judged yet, or else the newest again.
func (w *watcher) take() []deck.Status {
	w.latest()
	taken := slices.Clone(w.statuses[min(w.taken, len(w.statuses)-1):])
	for i := range taken {
		taken[i].Sessions = slices.Clone(taken[i].Sessions)
	}
	w.taken = len(w.statuses)
	return taken
}

func (w *watcher) printed() string { return w.daemon.Printed() + w.follower.Printed() }

// tail sums up the last statuses, and adds what the daemon printed.
func (w *watcher) tail() string {
	w.latest()
	var lines []string
	for _, st := range w.statuses {
		var line strings.Builder
		for _, x := range st.Sessions {
			fmt.Fprintf(&line, "%s %s %s %s by %s since %s; ", x.ID, x.Pane, x.State, x.Activity, x.Source, x.Since.Format("04:05.000"))
		}
		for _, a := range st.Alerts {
			fmt.Fprintf(&line, "alert %s %s rang %s; ", a.Session, a.Kind, a.Ring.Format("04:05.000"))
		}
		lines = append(lines, line.String()+"\n")
	}
	lines = slices.Compact(lines)
	return strings.Join(lines[max(0, len(lines)-10):], "") + w.daemon.Printed()
}
