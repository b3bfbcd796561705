//go:build linux

package codex

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/creack/pty"
	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
	"agentdeck/providers/tail"
)

// fakeDaemon serves a home's socket. Its process, like each terminal, is a child that only waits.
type fakeDaemon struct {
	*watchtest.Rig
	provider provider.Provider
	process  child

	mu      sync.Mutex // guards the rest
	threads map[string]*fakeThread
	conns   []*websocket.Conn
	calls   []string // each as "method thread"
}

type fakeThread struct {
	fields, status string
	port           int
}

type child struct {
	proc.Process
	port int
	kill func()
}

const (
	idleStatus     = `{"type":"idle"}`
	activeStatus   = `{"type":"active","activeFlags":[]}`
	approvalStatus = `{"type":"active","activeFlags":["waitingOnApproval"]}`
)

func newFakeDaemon(t *testing.T) *fakeDaemon {
	return &fakeDaemon{Rig: watchtest.New(t), provider: New(), threads: map[string]*fakeThread{}}
}

// spawn starts a process of the given name that is the only one to hold a file.
func (d *fakeDaemon) spawn(name string, file *os.File) child {
	cmd := exec.Command("cat")
	cmd.Args[0] = name
	cmd.ExtraFiles = []*os.File{file}
	cmd.Env = []string{"CODEX_HOME=" + d.Home}
	terminal, err := pty.Start(cmd)
	d.Must(err)
	file.Close()
	kill := sync.OnceFunc(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), terminal.Close() })
	d.Cleanup(kill)
	p, err := proc.Stat(cmd.Process.Pid)
	d.Must(err)
	return child{Process: p, kill: kill}
}

func (d *fakeDaemon) terminal() child { return d.listener("codex") }

// listener starts a process of the given name that holds a loopback port.
func (d *fakeDaemon) listener(name string) child {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	d.Must(err)
	defer listener.Close()
	file, err := listener.File()
	d.Must(err)
	c := d.spawn(name, file)
	c.port = listener.Addr().(*net.TCPAddr).Port
	return c
}

func (d *fakeDaemon) start() {
	dir, err := os.MkdirTemp("", "codex") // t.TempDir is too long for a socket's path
	d.Must(err)
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	d.Must(err)
	server := &http.Server{Handler: d}
	go server.Serve(listener) //nolint:errcheck // it ends when closed
	d.Cleanup(func() {
		server.Close()
		d.hangUp()
		os.RemoveAll(dir)
	})
	d.process = d.terminal()
	d.Write("app-server-daemon/daemon.pid", fmt.Sprintf(`{"pid":%d}`, d.process.PID))
	d.Write("app-server-control/app-server-startup.lock", "")
	d.Must(os.Symlink(listener.Addr().String(), home(d.Home).socket()))
}

func (d *fakeDaemon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	d.mu.Lock()
	d.conns = append(d.conns, conn)
	d.mu.Unlock()
	for {
		_, data, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		d.answer(conn, gjson.ParseBytes(data))
	}
}

func (d *fakeDaemon) answer(conn *websocket.Conn, request gjson.Result) {
	d.mu.Lock()
	defer d.mu.Unlock()
	method, id := request.Get("method").Str, request.Get("params.threadId").Str
	d.calls = append(d.calls, method+" "+id)
	result, t := "{}", d.threads[id]
	switch method {
	case "initialized":
		return
	case "thread/loaded/list":
		var ids []string
		for id := range d.threads {
			ids = append(ids, `"`+id+`"`)
		}
		result = `{"data":[` + strings.Join(ids, ",") + `]}`
	case "thread/read":
		result = fmt.Sprintf(`{"thread":{"preview":"ZEBRA","model":"gpt","status":%s%s}}`, t.status, t.fields)
	case "mcpServerStatus/list":
		if t.port != 0 {
			result = fmt.Sprintf(`{"data":[{"name":"codex_tui","httpOrigin":"http://127.0.0.1:%d"}]}`, t.port)
		}
	}
	send(conn, fmt.Sprintf(`{"id":%s,"result":%s}`, request.Get("id").Raw, result))
}

func send(conn *websocket.Conn, message string) {
	_ = conn.Write(context.Background(), websocket.MessageText, []byte(message)) // it may have hung up
}

// set loads or changes a thread, and notifies of its status.
func (d *fakeDaemon) set(id string, t fakeThread) {
	d.mu.Lock()
	d.threads[id] = &t
	d.mu.Unlock()
	d.push(fmt.Sprintf(`{"method":"thread/status/changed","params":{"threadId":%q,"status":%s},"emittedAtMs":%d}`, id, t.status, d.Tick().UnixMilli()))
}

func (d *fakeDaemon) push(message string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, conn := range d.conns {
		send(conn, message)
	}
}

func (d *fakeDaemon) hangUp() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, conn := range d.conns {
		_ = conn.CloseNow() // it may have hung up
	}
}

func (d *fakeDaemon) called() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.calls)
}

// watch returns a function that waits for a session's state.
func (d *fakeDaemon) watch(key session.Key) func(session.State) session.Verdict {
	await := watchtest.Follow(d.T, func(ctx context.Context, files *tail.Watcher, post func(session.Update)) error {
		return d.provider.Watch(ctx, provider.Agent{Key: key, Home: d.Home, Files: files}, post)
	})
	rig := watchtest.New(d.T)
	return func(want session.State) session.Verdict {
		d.Helper()
		await(func(u session.Update) bool {
			rig.Post(u)
			return rig.Verdict().State == want
		})
		return rig.Verdict()
	}
}

// find returns a function that waits for a list of sessions.
func (d *fakeDaemon) find() func(...provider.Found) {
	await := watchtest.Follow(d.T, func(ctx context.Context, files *tail.Watcher, found func([]provider.Found)) error {
		return d.provider.(provider.Finder).Find(ctx, d.Home, files, found)
	})
	return func(want ...provider.Found) {
		d.Helper()
		await(func(got []provider.Found) bool { return slices.Equal(got, want) })
	}
}

func TestTerminalsAreToldApartByPortOverOneConnection(t *testing.T) {
	d := newFakeDaemon(t)
	a, b := d.terminal(), d.terminal()
	d.set("a", fakeThread{status: idleStatus, port: a.port})
	d.set("b", fakeThread{status: activeStatus, port: b.port})
	awaitA, awaitB := d.watch(a.Key()), d.watch(b.Key())
	awaitA(session.Unknown)
	d.start()
	awaitA(session.Idle)
	awaitB(session.Running)
	d.set("a", fakeThread{status: approvalStatus, port: a.port})
	if at := awaitA(session.NeedsApproval).At; !at.Equal(d.Now) {
		t.Errorf("the approval dates from %v, and its notification from %v", at, d.Now)
	}
	if calls := strings.Join(d.called(), "\n"); strings.Count(calls, "initialize ") != 1 {
		t.Errorf("want one connection:\n%s", calls)
	}
}

func TestWatchingLeavesTheDaemonAsItWas(t *testing.T) {
	d := newFakeDaemon(t)
	a := d.terminal()
	d.start()
	d.set("a", fakeThread{status: idleStatus, port: a.port})
	await := d.watch(a.Key())
	await(session.Idle)
	d.push(`{"id":3,"method":"item/commandExecution/requestApproval","params":{"threadId":"child","command":"ZEBRA"}}`)
	d.push(`not json`)
	d.set("title", fakeThread{status: approvalStatus, port: a.port, fields: `,"ephemeral":true`})
	d.set("child", fakeThread{status: activeStatus, fields: `,"parentThreadId":"a"`})
	await(session.Running)
	d.set("b", fakeThread{status: approvalStatus, port: a.port})
	await(session.NeedsApproval)
	got := d.called()
	slices.Sort(got)
	// Asking for a subagent's servers would start them.
	want := []string{
		"initialize ", "initialized ", "mcpServerStatus/list a", "mcpServerStatus/list b", "thread/loaded/list ",
		"thread/read a", "thread/read b", "thread/read child", "thread/read title", "thread/unsubscribe child",
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestABrokenConnectionIsMadeAgainWithNoNewAlert(t *testing.T) {
	d := newFakeDaemon(t)
	a := d.terminal()
	d.start()
	d.set("a", fakeThread{status: idleStatus, port: a.port})
	await := d.watch(a.Key())
	await(session.Idle)
	d.set("a", fakeThread{status: approvalStatus, port: a.port})
	before := await(session.NeedsApproval).At
	d.hangUp()
	b := d.terminal()
	d.set("b", fakeThread{status: activeStatus, port: b.port})
	d.watch(b.Key())(session.Running)
	if after := d.watch(a.Key())(session.NeedsApproval).At; !after.Equal(before) {
		t.Errorf("the approval moved from %v to %v", before, after)
	}
}

func TestAKilledDaemonsTurnIsUnknown(t *testing.T) {
	d := newFakeDaemon(t)
	a, id := d.terminal(), uuid(d.Tick())
	d.Append(rolloutName(id), started("1"))
	d.set(id, fakeThread{status: activeStatus, port: a.port})
	d.start()
	await := d.watch(a.Key())
	await(session.Running)
	d.process.kill()
	d.hangUp()
	if v := await(session.Unknown); v.Source != session.Report {
		t.Errorf("got %+v", v)
	}
}

func TestATurnThatOutlivesItsTerminalStaysUntilItIsUnloadedOrResumed(t *testing.T) {
	d := newFakeDaemon(t)
	a := d.terminal()
	d.start()
	d.set("busy", fakeThread{status: activeStatus, port: a.port})
	d.set("left", fakeThread{status: idleStatus, port: a.port})
	d.set("editor's", fakeThread{status: activeStatus})
	found := d.find()
	found(provider.Found{Key: a.Key()})

	a.kill()
	detached := provider.Found{Key: d.process.Key(), Detached: true}
	detached.Thread = "busy"
	found(detached)
	await := d.watch(detached.Key)
	await(session.Running)
	d.set("busy", fakeThread{status: `{"type":"systemError"}`, port: a.port})
	await(session.Error)
	d.push(`{"method":"thread/closed","params":{"threadId":"busy"}}`)
	found()

	d.set("busy", fakeThread{status: approvalStatus, port: a.port})
	found(detached)
	b := d.terminal()
	d.mu.Lock()
	d.threads["busy"].port = b.port // no notification tells of it
	d.mu.Unlock()
	d.watch(b.Key())(session.NeedsApproval)
	found(provider.Found{Key: b.Key()})
}

func TestWhoeverGetsThePortOfAnEndedTerminalIsNotThatTerminal(t *testing.T) {
	d := newFakeDaemon(t)
	d.start()
	d.set("a", fakeThread{status: activeStatus, port: d.listener("webserver").port})
	d.set("b", fakeThread{status: activeStatus, port: newFakeDaemon(t).terminal().port})
	a := provider.Found{Key: d.process.Key(), Detached: true}
	a.Thread = "a"
	b := a
	b.Thread = "b"
	d.find()(a, b)
}

func TestAnEmbeddedTerminalIsFoundByItsLock(t *testing.T) {
	d, stranger := newFakeDaemon(t), newFakeDaemon(t)
	stranger.embed() // of another home
	found := d.find()
	found(provider.Found{Key: d.embed()})
}

// embed starts a terminal that holds a thread's lock and rollout itself.
func (d *fakeDaemon) embed() session.Key {
	d.Write("thread-writer-locks/"+uuid(time.Now().Add(-time.Hour))+".lock", "") // left by a kill
	id := uuid(time.Now())
	name := "thread-writer-locks/" + id + ".lock"
	d.Write(rolloutName(id), "")
	rollout, err := os.Open(filepath.Join(d.Home, rolloutName(id)))
	d.Must(err)
	defer rollout.Close()
	// The system names whoever took the lock, so the terminal must do that itself.
	flock, err := exec.LookPath("flock")
	if err != nil {
		d.Skip("flock is not installed")
	}
	cmd := exec.Command(flock, "-o", filepath.Join(d.Home, name), "cat")
	cmd.Args[0], cmd.ExtraFiles = "codex", []*os.File{rollout}
	terminal, err := pty.Start(cmd)
	d.Must(err)
	d.Cleanup(func() { terminal.Close() })
	p, err := proc.Stat(cmd.Process.Pid)
	d.Must(err)
	d.Cleanup(func() { _, _ = cmd.Process.Signal(unix.SIGKILL), cmd.Wait() })
	return p.Key()
}
