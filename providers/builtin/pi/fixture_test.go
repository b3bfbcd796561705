package pi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

// fixture is a watcher of a process in /shop, on a clock of its own.
type fixture struct {
	*watchtest.Rig
	w    *watcher
	name string // of the transcript that is written to
	// written is the system's count of what the process has written, or 0 where there is none.
	written int64
	// active is when its screen last showed work, or zero if the screen is not watched.
	active time.Time
}

func newFixture(t *testing.T) *fixture {
	return start(watchtest.New(t), New().(*cli), 7)
}

func start(r *watchtest.Rig, c *cli, pid int) *fixture {
	f := &fixture{Rig: r}
	f.w = c.newWatcher(provider.Agent{Key: session.Key{PID: pid}, Started: r.Now, Home: r.Home, Dir: "/shop"}, r.Post)
	f.w.locator.author.Written = func() int64 { return f.written }
	f.w.locator.author.Active = func() (time.Time, bool) { return f.active, !f.active.IsZero() }
	f.Drive(f.w.look)
	f.Look()
	f.Pass(time.Second)
	f.open()
	return f
}

// neighbour starts a second process in the same folder.
func (f *fixture) neighbour() *fixture {
	r := watchtest.New(f.T)
	r.Home, r.Now = f.Home, f.Now.Add(time.Second)
	return start(r, f.w.cli, 8)
}

// open begins a conversation, which has no file until it is written to.
func (f *fixture) open() {
	stamp := strings.NewReplacer(":", "-", ".", "-").Replace(f.Tick().UTC().Format("2006-01-02T15:04:05.000Z"))
	f.name = fmt.Sprintf("sessions/--shop--/%s_%d.jsonl", stamp, f.w.agent.PID)
}

func (f *fixture) write(records ...string) {
	path := filepath.Join(f.Home, f.name)
	if _, err := os.Stat(path); err != nil {
		f.Append(f.name, `{"type":"session","id":"talk","timestamp":"$T","cwd":"/shop"}`)
	}
	f.Append(f.name, records...)
	f.Must(os.Chtimes(path, f.Now, f.Now))
}

// counted has the system count what the process writes from now on.
func (f *fixture) counted() *fixture {
	f.written = 1
	f.Look()
	return f
}

// onScreen has the process's screen watched from now on, as on a system that counts nothing.
func (f *fixture) onScreen() *fixture {
	f.active = f.Now.Add(-time.Second)
	f.Look()
	return f
}

// withEachWitness runs a test with each kind of evidence of who wrote a transcript.
func withEachWitness(t *testing.T, test func(t *testing.T, watched func(*fixture) *fixture)) {
	t.Run("count", func(t *testing.T) { test(t, (*fixture).counted) })
	t.Run("screen", func(t *testing.T) { test(t, (*fixture).onScreen) })
}

// draw has the process write to its terminal.
func (f *fixture) draw() {
	if f.written > 0 {
		f.written += 1000
	}
	if !f.active.IsZero() {
		f.active = f.Now
	}
}

// writeOwn is write by the process itself.
func (f *fixture) writeOwn(records ...string) {
	f.draw()
	f.write(records...)
}

func (f *fixture) say(states, more string) {
	f.Write(fmt.Sprintf("agentdeck/%d.json", f.w.agent.PID),
		fmt.Sprintf(`{"conversation":"said","transcript":%q,"states":%q,"since":%d%s}`, filepath.Join(f.Home, f.name), states, f.Tick().UnixMilli(), more))
}

func (f *fixture) turn() {
	f.Helper()
	f.write(prompt, finished)
	f.Want(session.Done, "")
}

func chatMessage(fields string) string {
	return `{"type":"message","id":"m","timestamp":"$T","message":{` + fields + `}}`
}

const usage = `"usage":{"input":800,"cacheRead":200,"cacheWrite":10,"output":50,"reasoning":10,"cost":{"total":0.25}}`

var (
	prompt   = chatMessage(`"role":"user","content":"ZEBRA"`)
	finished = chatMessage(`"role":"assistant","model":"gpt","stopReason":"stop","content":[{"type":"text","text":"ZEBRA"}],` + usage)
	aborted  = chatMessage(`"role":"assistant","stopReason":"aborted"`)
	failed   = chatMessage(`"role":"assistant","stopReason":"error","errorMessage":"ZEBRA"`)
	retry    = `{"type":"context_edit","timestamp":"$T","targetId":"m"}`
)

func calls(tool, arguments string) string {
	return chatMessage(fmt.Sprintf(`"role":"assistant","stopReason":"toolUse","content":[{"type":"toolCall","id":"c","name":%q,"arguments":{%s}}]`, tool, arguments))
}

func result(more string) string {
	return chatMessage(`"role":"toolResult","toolCallId":"c","content":"ZEBRA"` + more)
}
