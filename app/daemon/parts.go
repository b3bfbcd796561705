package daemon

import (
	"context"
	"os"

	"agentdeck/app/ask"
	"agentdeck/app/config"
	"agentdeck/app/control"
	"agentdeck/app/demo"
	"agentdeck/app/dispatch"
	"agentdeck/app/fan"
	"agentdeck/app/focus"
	"agentdeck/app/historydb"
	"agentdeck/app/inbox"
	"agentdeck/app/integration"
	"agentdeck/app/ledger"
	"agentdeck/app/mail"
	"agentdeck/app/panestate"
	"agentdeck/app/push"
	"agentdeck/app/queue"
	"agentdeck/app/remote"
	"agentdeck/app/sessionlock"
	"agentdeck/app/settings"
	"agentdeck/app/store"
	"agentdeck/app/task"
	"agentdeck/app/workspace"
	"agentdeck/core/attention"
	"agentdeck/core/coordinator"
	"agentdeck/core/history"
	"agentdeck/providers/caller"
	"agentdeck/providers/catalog"
	"agentdeck/providers/discover"
	"agentdeck/providers/tail"
	"agentdeck/providers/terminal"
)

// daemon is every part of a running coordinator.
type daemon struct {
	*base
	agents
	followers
	files      *tail.Watcher
	queue      *queue.Queue
	launcher   *workspace.Launcher
	tasks      *task.Runner
	fans       *fan.Registry // nil in the demo
	reloader   *settings.Reloader
	recorder   *historydb.Recorder
	mail       *mail.Boxes
	dispatcher *dispatch.Dispatcher
	focuser    *focus.Focuser
}

// agents is where the sessions come from: discovery, or in the demo, a script. The other is nil.
type agents struct {
	terminals terminal.Kinds
	discovery *discover.Discovery
	script    *demo.Script
	// driver is whichever of the two there is.
	driver interface {
		queue.Sender
		control.Agents
		inbox.Screens
	}
	keepRelaySocket func(context.Context)
	paneState       *panestate.Publisher
}

// followers are the parts that the settings start and stop.
type followers struct {
	bridge *bridge
	board  *board
	hosts  *remote.Hosts
	push   *push.Targets
	pushed *ledger.Files
}

// newDaemon builds each part from those before it. None runs yet.
func newDaemon(ctx context.Context, o Options, stored *store.Store, quit context.CancelCauseFunc) (*daemon, error) {
	var memory coordinator.Memory
	var foreground *caller.ForegroundLog
	if !o.Demo {
		var err error
		memory, err = loadMemory(stored)
		if err != nil {
			return nil, err
		}
		foreground = caller.ReadForegroundLog(o.Paths.Foreground())
	}
	transitions := history.NewFeed()
	deck := coordinator.New(memory, transitions)
	b := newBase(o, deck, stored, foreground, quit)
	current := b.settings.Load
	recorder := historydb.NewRecorder(historydb.Options{
		Path: o.Paths.History(), Feed: transitions, Keep: b.historyKeep,
		Problem: func(err error) { b.problem("history", err) },
	})
	files := tail.NewWatcher(ctx)
	found, err := newAgents(b, files, memory)
	if err != nil {
		return nil, err
	}
	launcher, err := workspace.NewLauncher(o.Paths, stored, deck, current, found.terminals)
	if err != nil {
		return nil, err
	}
	locks := sessionlock.New(deck.Session)
	prompts := queue.New(queue.Options{
		Dir: o.Paths.Queue(), Deck: deck, Locks: locks, Sender: found.driver,
		ContinueText: func() string { return current().Deck.Continue.Text },
	})
	controller := control.New(deck, found.driver, prompts)
	focuser := focus.New(found.terminals, func() []string { return current().Focus.Command })
	var fans *fan.Registry
	if !o.Demo {
		fans = fan.NewRegistry(o.Paths.Fans(), deck, fanAgents{
			Launcher: launcher, discovery: found.discovery, locks: locks, queue: prompts, control: controller,
		})
	}
	pushed := new(ledger.Files)
	following := followers{
		pushed: pushed,
		bridge: newBridge(o.Paths.Bridge(), deck, o.Demo),
		board:  newBoard(o, deck, deck, false),
		hosts:  remote.NewHosts(deck, o.Log, focuser.Raise),
		push: push.NewTargets(deck, b.problem, func(target string) *attention.Ledger {
			return pushed.Open(o.Paths.Pushed(target), o.Log)
		}),
	}
	reloader, err := settings.NewReloader(settings.Options{
		File: o.Config, Rules: o.Paths.Rules(), Store: stored, Deck: deck, Files: files, Demo: o.Demo, Problem: b.problem,
		Apply: func(s config.Settings, read bool) {
			b.settings.Store(&s)
			b.configRead.Store(read)
			recorder.Recheck()
			deck.SetStill(!s.Deck.Motion)
			deck.HoldFor(found.held(s))
			b.problem("preferences", b.prefs.Configure(s.Desktop, read))
			following.configure(ctx, s, b.problem)
			found.configure(o, s)
		},
	})
	if err != nil {
		return nil, err
	}
	tasks := task.NewRunner(task.Options{
		Dir: o.Paths.Tasks(), Deck: deck, Files: files, Settings: current, Locks: locks, Queue: prompts,
	})
	boxes := &mail.Boxes{Dir: o.Paths.Mail(), Find: deck.Session, Alive: b.isAlive, Counted: deck.SetUnread}
	dispatcher := dispatch.New(dispatch.Parts{
		Deck:        deck,
		Preferences: b.prefs,
		Quit:        b.stop,
		Settings:    current,
		Reloader:    reloader,
		Locks:       locks,
		Queue:       prompts,
		Control:     controller,
		Focuser:     focuser,
		Cycle:       focus.NewCycle(deck),
		Inbox:       inbox.New(inbox.Options{Deck: deck, Locks: locks, Screens: found.driver, Settings: current, Demo: o.Demo, Log: o.Log}),
		Launcher:    launcher,
		Hosts:       following.hosts,
		History:     recorder,
		Tasks:       tasks,
		Mail:        boxes,
		Asks:        &ask.Broker{Deck: deck, Transcripts: found.discovery, Tell: prompts.SendNow},
		OpenDemo:    o.OpenDemo,
		Discovery:   found.discovery,
		Fans:        fans,
		Script:      found.script,
	})
	return &daemon{
		base:       b,
		agents:     found,
		followers:  following,
		files:      files,
		queue:      prompts,
		launcher:   launcher,
		tasks:      tasks,
		mail:       boxes,
		dispatcher: dispatcher,
		focuser:    focuser,
		fans:       fans,
		reloader:   reloader,
		recorder:   recorder,
	}, nil
}

func newAgents(b *base, files *tail.Watcher, memory coordinator.Memory) (agents, error) {
	if b.Demo {
		script := demo.New(catalog.Builtin().Names())
		return agents{script: script, driver: script}, nil
	}
	conversations, err := b.store.Conversations()
	if err != nil {
		return agents{}, err
	}
	kinds, keepRelaySocket := b.terminalKinds()
	discovery := discover.New(files, b.deck, b.Log)
	discovery.Spool = b.Paths.Reports()
	discovery.Terminals = kinds
	discovery.SearchProcesses = os.Getenv("AGENTDECK_SEARCH") != "off" // tests must not look at a contributor's own agents
	discovery.Conversations = conversations
	discovery.Foreground = b.foreground
	for _, r := range memory.Records {
		if r.Report.Once {
			discovery.Recall(r.Key, r.Provider, r.Report)
		}
	}
	return agents{
		terminals:       kinds,
		discovery:       discovery,
		driver:          discovery,
		keepRelaySocket: keepRelaySocket,
		paneState:       panestate.New(b.deck),
	}, nil
}

// held names the CLIs whose approvals wait in the inbox. In the demo, all do.
func (a agents) held(s config.Settings) []string {
	if a.script != nil {
		return a.script.CLIs()
	}
	return s.Inbox.Hold
}

func (a agents) configure(o Options, s config.Settings) {
	if a.discovery == nil {
		return
	}
	options := s.Discovery(s.Catalog, o.Paths.Home)
	options.Heard = func(provider, home string) {
		if err := integration.NewRecords(o.Paths).NoteHeard(provider, home); err != nil {
			o.Log.Warn("cannot note that an integration works", "error", err)
		}
	}
	a.discovery.Configure(options)
	a.paneState.Configure(s.Tmux.ShowState, terminal.Search{TmuxDir: options.TmuxDir, Sockets: options.Sockets})
}

func (f followers) configure(ctx context.Context, s config.Settings, problem func(part string, err error)) {
	problem("bridge", f.bridge.configure(ctx, s.Bridge))
	f.board.configure(ctx, s.Device)
	f.hosts.Set(ctx, s.Hosts)
	f.push.Set(ctx, s.Push)
}
