//go:build e2e && conformance && linux

package e2e

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"

	"agentdeck/app/self"
	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/providertest"
)

// sweep is the period of all that AgentDeck does unprompted, so an idle figure spans whole ones.
const sweep = 30 * time.Second

// activity is what stand-ins do while they are measured. They play a frame every so often, if at all.
type activity struct {
	name  string
	state session.State
	every time.Duration
	frame func(agent *providertest.StandIn, n int)
}

var (
	idle = activity{name: "idle", state: session.Idle}
	busy = activity{"busy", session.Running, 100 * time.Millisecond, func(agent *providertest.StandIn, n int) {
		agent.Print(fmt.Sprintf("\x1b7\x1b[10;1H\x1b[38;5;174m%c Working… (%ds)\x1b[m\x1b8", []rune("·✢✳✶✻✽")[n%6], n/10))
		if n%20 == 0 {
			agent.Work(1)
		}
	}}
	blocked = activity{"blocked", session.NeedsApproval, 600 * time.Millisecond, func(agent *providertest.StandIn, n int) {
		agent.Print(fmt.Sprintf("\x1b7\x1b[3;1H%c\x1b8", []rune("● ")[n%2]))
	}}
)

// crowd is a number of agents, and what watching them may cost.
type crowd struct {
	agents int
	doing  activity
	// plain puts the agents in plain terminals, and server runs the daemon of the build without a window.
	plain, server bool
	// others is how many other processes run, and opensEvery how often a plain terminal opens, if at all.
	others     int
	opensEvery time.Duration
	// window is how long the figures are taken for.
	window time.Duration
	// These are the targets, where they are not zero.
	percent, mib, private float64
}

func (c crowd) String() string {
	work := fmt.Sprintf("%d %s agents", c.agents, c.doing.name)
	switch {
	case c.plain:
		return work + ", plain terminals"
	case c.server:
		return work + ", server build"
	case c.others > 0:
		return work + fmt.Sprintf(", %d others", c.others)
	case c.opensEvery > 0:
		return work + fmt.Sprintf(", a new tty each %v", c.opensEvery)
	}
	return work
}

func (c crowd) measure(b *testing.B, t *table) {
	d := newDesktop(b)
	tmux := c.startAgents(b, d)
	var unwatched float64
	if c.doing.frame != nil {
		time.Sleep(time.Second) // until tmux has caught up with their start
		unwatched = d.share(5*time.Second, tmux...)
	}
	basePercent, baseMiB := float64(none), float64(none)
	if !c.plain {
		loop, stop := d.startBaseline(nil)
		basePercent = d.share(3*time.Second, append(tmux, loop)...) - unwatched
		baseMiB = d.mib(loop, "VmRSS")
		stop()
	}

	app := c.startApp(b, d)
	allSeen := func() bool {
		sessions := d.Status().Sessions
		return len(sessions) == c.agents && !slices.ContainsFunc(sessions, func(s session.Session) bool { return s.State != c.doing.state })
	}
	d.Wait("every agent to be "+c.doing.name, allSeen)
	time.Sleep(3 * time.Second) // until the terminals that are quiet count as such
	if c.doing.frame == nil {
		d.Wait("the start to end", func() bool { return d.share(2*time.Second, app) < 0.1 })
	}
	if c.opensEvery > 0 {
		d.openTerminals(b, c.opensEvery)
	}
	percent := d.share(c.window, append(tmux, app)...) - unwatched
	mib, private := d.mib(app, "VmRSS"), d.mib(app, "RssAnon")
	if !allSeen() {
		b.Error("the states did not hold")
	}
	t.add(c.String(),
		figure{unit: "% of a core", got: percent, target: cmp.Or(c.percent, none), baseline: basePercent},
		figure{unit: "MiB", got: mib, target: cmp.Or(c.mib, none), baseline: baseMiB},
		figure{unit: "of it private", got: private, target: cmp.Or(c.private, none), baseline: none})
}

// startAgents starts the agents and the other processes. It returns the pid of the tmux server, if there is one.
func (c crowd) startAgents(b *testing.B, d *desktop) (tmux []int) {
	var options providertest.Options
	if c.plain {
		options.Open = d.Bare
	}
	for range c.agents {
		c.doing.start(d.StandIn(options), b)
	}
	for range c.others {
		d.Background(d.Command("sleep", "3600"))
	}
	if c.plain {
		return nil
	}
	pid, err := strconv.Atoi(d.Tmux("display-message", "-p", "#{pid}"))
	d.Must(err)
	return []int{pid}
}

// startApp returns the pid of the server build's daemon, or else of the whole app, with its icon in a real panel and its window closed.
func (c crowd) startApp(b *testing.B, d *desktop) int {
	if c.server {
		d.Program = providertest.Build(b)
		return d.StartApp("daemon").Process.Pid
	}
	d.startPanel()
	d.startDunst()
	pid := d.StartApp("--hidden").Process.Pid
	d.awaitService(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", pid), true)
	return pid
}

// openTerminals opens a plain terminal in each period, until the benchmark ends. Each prints a line, and closes after 5 s.
func (r *rig) openTerminals(b *testing.B, period time.Duration) {
	r.Write("terminal.sh", []byte("echo '$ '; sleep 5\n"))
	var open sync.WaitGroup
	b.Cleanup(open.Wait)
	openOne := func() {
		cmd := r.Command("/bin/sh", filepath.Join(r.Home, "terminal.sh"))
		terminal, err := pty.Start(cmd)
		if err != nil {
			b.Error(err)
			return
		}
		_ = cmd.Wait() // how it ends changes no figure
		_ = terminal.Close()
	}
	open.Go(func() {
		for b.Context().Err() == nil {
			open.Go(openOne)
			_ = wake.Sleep(b.Context(), period)
		}
	})
}

// measureSubagents has a busy agent with no subagents as the baseline for one with 3,000.
func measureSubagents(b *testing.B, t *table) {
	percent := map[int]float64{}
	for _, count := range []int{0, 3000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			r := newRig(b)
			agent := r.StandIn(providertest.Options{})
			agent.AddSubagents(count)
			busy.start(agent, b)
			app := r.StartApp("daemon")
			r.Wait("every file to be counted", func() bool {
				sessions := r.Status().Sessions
				return len(sessions) == 1 && sessions[0].Tokens != nil && sessions[0].Tokens.Output > int64(50*count)
			})
			time.Sleep(5 * time.Second) // until the start's memory is freed
			percent[count] = r.share(sweep, app.Process.Pid)
		})
	}
	t.add("a busy agent, 3,000 subagents", figure{unit: "% of a core", got: percent[3000], target: 2 * percent[0], baseline: percent[0]})
}

// measureListing times how long an agent with no files takes to be listed, from its start in a plain terminal.
func measureListing(b *testing.B, t *table) {
	r := newRig(b)
	r.Write(".config/agentdeck/rules/robo.toml", []byte("name = 'robo'\nprocess.names = ['robo']"))
	r.StartApp("daemon")
	var listed atomic.Int32
	r.follow(func(s *deck.Status) { listed.Store(int32(len(s.Sessions))) })
	var took []time.Duration
	for n := range int32(10) {
		began := time.Now()
		r.Puppet(providertest.Options{Open: r.Bare}, "robo").Print("> ")
		r.Wait("the agent", func() bool { return listed.Load() > n })
		took = append(took, time.Since(began))
	}
	t.add("listing in a plain terminal", figure{unit: "worst, ms", got: percentile(took, 100), target: 2000, baseline: none})
}

// start gives the agent some history, and keeps it at the activity until the benchmark ends.
func (a activity) start(agent *providertest.StandIn, b *testing.B) {
	agent.Set(session.Running)
	agent.Work(10)
	agent.Set(a.state)
	if a.frame == nil {
		return
	}
	var playing sync.WaitGroup
	b.Cleanup(playing.Wait)
	playing.Go(func() {
		for n, tick := agent.PID, time.Tick(a.every); b.Context().Err() == nil; n++ {
			a.frame(agent, n)
			<-tick
		}
	})
}

// measureStart has a plain count of the transcript's lines as the baseline for its totals.
func measureStart(b *testing.B, t *table) {
	r := newRig(b)
	for i := range 25_000 {
		r.Write(fmt.Sprintf(".claude/projects/old%d/%d.jsonl", i%250, i), []byte("{}\n"))
	}
	agent := r.StandIn(providertest.Options{})
	agent.Set(session.Running)
	size := agent.Fill(1e9)
	size = agent.Fill(size+1e9, 7e6, 100e6)
	agent.Set(session.NeedsApproval)

	captured, began := newOnset(), time.Now()
	_, stop := r.startBaseline(writerFunc(func([]byte) { captured.note() }))
	baseState := r.awaitOnset("the baseline", captured).Sub(began)
	stop()
	began = time.Now()
	r.RunProgram("wc", "-l", agent.Transcript())
	baseTotal := time.Since(began)

	began = time.Now()
	app := r.Spawn("daemon")
	for r.Command(r.Program, "status").Run() != nil && app.Running() {
		time.Sleep(5 * time.Millisecond)
	}
	stated, totalled := newOnset(), newOnset()
	r.follow(func(s *deck.Status) {
		if len(s.Sessions) == 1 && s.Sessions[0].State == session.NeedsApproval && s.Sessions[0].Activity == "Bash" {
			stated.note()
			if tokens := s.Sessions[0].Tokens; tokens != nil && *tokens == agent.Tokens() {
				totalled.note()
			}
		}
	})
	state := r.awaitOnset("the state", stated).Sub(began)
	descriptors := len(r.entries(app.Process.Pid, "fd"))
	total := r.awaitOnset("the right totals", totalled).Sub(began)
	rate := func(took time.Duration) float64 { return float64(size) / 1e6 / took.Seconds() }
	t.add("start beside 2 GB and 25,000 files",
		figure{unit: "state, ms", got: ms(state), target: 250, baseline: ms(baseState)},
		figure{unit: "totals, MB/s", got: rate(total), target: 500, baseline: rate(baseTotal), moreIsBetter: true})
	t.add("the same, with a 100 MB line",
		figure{unit: "peak MiB", got: r.mib(app.Process.Pid, "VmHWM"), target: 60, baseline: none},
		figure{unit: "descriptors", got: float64(max(descriptors, len(r.entries(app.Process.Pid, "fd")))), target: 200, baseline: none})
}

// measureFrame draws the home page and the alert page of six agents, and gives the slower.
func measureFrame(b *testing.B, t *table) {
	r := newRig(b)
	var last *providertest.StandIn
	for range 6 {
		last = r.StandIn(providertest.Options{})
		last.Set(session.Running)
		last.Work(10)
	}
	r.StartApp("daemon")
	var slowest time.Duration
	var allocations float64
	for _, state := range []session.State{session.Running, session.NeedsApproval} {
		last.Set(state)
		r.AwaitState("claude-6", state)
		const frames = 20_000
		var frame screen.Frame
		status, now := r.Status(), time.Now()
		model, _, _ := deck.Model{}.Advance(&status.Snapshot, now)
		allocations = max(allocations, testing.AllocsPerRun(frames, func() { model.Draw(&frame, &status.Snapshot, now) }))
		slowest = max(slowest, time.Since(now)/frames)
	}
	t.add("drawing a frame",
		figure{unit: "µs", got: 1000 * ms(slowest), target: 20, baseline: none},
		figure{unit: "allocations", got: allocations, target: 0, baseline: none})
}

// measureReport has a Go program that does nothing as its baseline. We are the script that reports.
func measureReport(b *testing.B, t *table) {
	r := newRig(b)
	r.StartApp("daemon")
	median := func(program string, args ...string) float64 {
		var took []time.Duration
		for range 200 {
			cmd, began := r.Command(program, args...), time.Now()
			r.Must(cmd.Run())
			took = append(took, time.Since(began))
		}
		return percentile(took, 50)
	}
	report := []string{"report", "running", "--provider", "bench"}
	r.Write("empty.go", []byte("package main\n\nfunc main() {}\n"))
	empty := filepath.Join(r.Home, "empty")
	r.Must(exec.Command("go", "build", "-o", empty, empty+".go").Run())
	nothing := median(empty)
	server := providertest.Build(b)
	t.add("report, median",
		figure{unit: "hook", got: median(self.HookBeside(server), report...), target: 2 * nothing, baseline: nothing},
		figure{unit: "server", got: median(server, report...), target: 5, baseline: nothing},
		figure{unit: "desktop build, ms", got: median(r.Program, report...), target: 15, baseline: nothing})
	r.AwaitState("bench-1", session.Running)
}
