package codex

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/samefile"
)

// mirror copies the daemon's threads into a link, for the life of one connection.
type mirror struct {
	link    *daemonLink
	conn    *conn
	daemon  session.Key
	entries map[string]*entry
	// listed is set once the first reading is whole.
	listed bool
	// terminals holds the live owner of each port.
	terminals map[int]session.Key
	waiters   sync.WaitGroup
}

// entry is a thread, and what is still to be asked about it.
type entry struct {
	thread
	described    bool
	hidden       bool // Codex's own side request, such as for a name
	ownerChecked bool
	subscribed   bool
}

type threadParams struct {
	ID     string `json:"threadId,omitempty"`
	Server string `json:"serverName,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// serve follows the daemon until the connection breaks. It reports whether the daemon answered at all.
func (l *daemonLink) serve(ctx context.Context, daemon session.Key) bool {
	m := &mirror{link: l, daemon: daemon, entries: map[string]*entry{}, terminals: map[int]session.Key{}}
	defer m.waiters.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn, err := dial(ctx, l.home.socketOf(daemon.PID), m.notified)
	if err != nil {
		return false
	}
	m.conn = conn
	defer m.conn.close()
	if err := m.list(ctx); err != nil {
		return false
	}
	for {
		if err := m.complete(ctx); err != nil {
			return m.listed
		}
		m.listed = true
		m.publish()
		select {
		case message, ok := <-m.conn.in:
			if !ok {
				return true
			}
			m.conn.receive(message)
		case <-l.recheck:
			for _, e := range m.entries {
				e.ownerChecked = false
			}
		}
	}
}

func (m *mirror) list(ctx context.Context) error {
	if err := m.conn.initialize(ctx); err != nil {
		return err
	}
	loaded, err := m.conn.call(ctx, "thread/loaded/list", threadParams{})
	for _, id := range loaded.Get("data").Array() {
		m.entry(id.Str)
	}
	return err
}

func (m *mirror) entry(id string) *entry {
	if m.entries[id] == nil {
		m.entries[id] = &entry{thread: thread{id: id}}
	}
	return m.entries[id]
}

func (m *mirror) notified(method string, message gjson.Result) {
	id := message.Get("params.threadId").Str
	switch method {
	case "thread/started":
		m.entry(message.Get("params.thread.id").Str)
	case "turn/started": // sent only to subscribers
		m.entry(id).subscribed = true
	case "thread/closed":
		delete(m.entries, id)
	case "thread/status/changed":
		status := message.Get("params.status")
		if status.Get("type").Str == "notLoaded" {
			delete(m.entries, id)
			break
		}
		m.entry(id).change(parseStatus(status), message.Get("emittedAtMs"))
	default:
		e := m.entries[id]
		if e != nil && e.orphan { // a terminal may have resumed it
			e.ownerChecked = false
		}
		return
	}
	m.publish()
}

func (e *entry) change(to status, emitted gjson.Result) {
	if to == e.status {
		return
	}
	if !e.status.busy() || e.orphan { // another terminal may have taken the thread up
		e.ownerChecked = false
	}
	e.status = to
	e.since = time.Now()
	if emitted.Exists() {
		e.since = time.UnixMilli(emitted.Int())
	}
}

func (m *mirror) publish() {
	if !m.listed {
		return
	}
	threads := map[string]thread{}
	for id, e := range m.entries {
		if !e.described { // it may be a subagent that keeps its parent's turn going
			return
		}
		if !e.hidden {
			threads[id] = e.thread
		}
	}
	m.link.assignResumed(threads)
	m.link.publish(m.daemon, threads)
}

// complete asks what notifications have left open. More may arrive meanwhile.
func (m *mirror) complete(ctx context.Context) error {
	for again := true; again; {
		again = false
		for _, e := range maps.Clone(m.entries) {
			var err error
			switch {
			case e.subscribed:
				// The daemon subscribes every client to a new subagent, which
				// would keep that loaded and send us its text and approvals.
				e.subscribed = false
				_, err = m.conn.call(ctx, "thread/unsubscribe", threadParams{ID: e.id})
			case !e.described:
				err = m.describe(ctx, e)
			case !e.ownerChecked && !e.hidden && e.parent == "":
				err = m.findOwner(ctx, e)
			default:
				continue
			}
			if err != nil && !errors.Is(err, errRefused) {
				return err
			}
			again = true
		}
	}
	return nil
}

func (m *mirror) describe(ctx context.Context, e *entry) error {
	result, err := m.conn.call(ctx, "thread/read", threadParams{ID: e.id})
	t := result.Get("thread")
	if err != nil || t.Get("status.type").Str == "notLoaded" {
		delete(m.entries, e.id)
		return err
	}
	e.described = true
	e.hidden = t.Get("ephemeral").Bool()
	e.path = proc.HostPath(m.daemon.PID, clone(t, "path"))
	e.parent = clone(t, "parentThreadId")
	e.dir = clone(t, "cwd")
	e.model = clone(t, "model")
	if e.since.IsZero() { // a notification is at least as new
		e.status = parseStatus(t.Get("status"))
	}
	e.subscribed = e.subscribed || e.parent != ""
	before := m.link.current().threads[e.id]
	if !m.listed && e.since.IsZero() && before.status == e.status {
		e.since = before.since // from before the connection broke
	}
	return nil
}

// clone copies a string out of a message, which may hold a prompt and must not be kept.
func clone(r gjson.Result, path string) string { return strings.Clone(r.Get(path).Str) }

// findOwner finds a thread's terminal. Each serves its threads some tools from a loopback port of its own.
func (m *mirror) findOwner(ctx context.Context, e *entry) error {
	e.ownerChecked = true
	result, err := m.conn.call(ctx, "mcpServerStatus/list", threadParams{ID: e.id, Server: "codex_tui", Detail: "toolsAndAuthOnly"})
	if err != nil {
		return err
	}
	origin, err := url.Parse(result.Get(`data.#(name=="codex_tui").httpOrigin`).Str)
	if err != nil {
		return errRefused
	}
	port, err := strconv.Atoi(origin.Port())
	e.otherClient = err != nil
	if e.otherClient {
		return errRefused
	}
	e.owner, err = m.terminal(ctx, port)
	e.orphan = errors.Is(err, proc.ErrGone)
	return nil
}

// terminal returns the process behind a port, and has the threads' owners checked again when that ends.
func (m *mirror) terminal(ctx context.Context, port int) (session.Key, error) {
	if key, ok := m.terminals[port]; ok {
		_, err := proc.Again(key)
		if !errors.Is(err, proc.ErrGone) {
			return key, nil
		}
		delete(m.terminals, port)
	}
	p, err := proc.ListenerBeside(m.daemon.PID, port)
	if err != nil {
		return session.Key{}, err
	}
	if !m.mayBeTerminal(p.PID) { // the terminal has ended, and its port was given out again
		return session.Key{}, proc.ErrGone
	}
	m.terminals[port] = p.Key()
	m.waiters.Go(func() {
		if proc.Wait(ctx, p.Key()) == nil {
			m.link.recheck.Notify()
		}
	})
	return p.Key(), nil
}

// mayBeTerminal reports whether a process runs Codex, and is not known to do so in another home.
func (m *mirror) mayBeTerminal(pid int) bool {
	if m.link.rules.Process.Match(proc.Args(pid)) == rules.NoMatch {
		return false
	}
	dir := provider.HomeOf(pid, m.link.rules, "") // which is no whole path if its variables cannot be read
	return !filepath.IsAbs(dir) || samefile.Paths(dir, string(m.link.home))
}
