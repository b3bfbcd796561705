package fan

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// Agents answers what a registry asks about agents, their processes and their windows.
type Agents interface {
	// CheckLaunch returns why a launch, or a prompt to its agent, would be refused.
	CheckLaunch(ctx context.Context, l session.Launch, prompt string) error
	// Start starts a new agent, and CloseSession ends one.
	Start(ctx context.Context, l session.Launch) error
	CloseSession(ctx context.Context, id string) error
	// Enqueue queues a prompt for a session. With clearFirst, it takes the place of all that is held.
	Enqueue(ctx context.Context, id, text string, clearFirst bool) error
	// Prompts lists what the queue holds for a session.
	Prompts(id string) ([]session.Prompt, error)
	// Alive reports whether a session's process runs, and Runs whether any has that pid.
	Alive(session.Key) bool
	Runs(pid int) bool
	// Windows returns a function to close each window that is open, and was opened for an agent in dir.
	Windows(dir string) []func()
}

// Registry is the coordinator's side of the fans. It is safe for concurrent use.
type Registry struct {
	root       string
	deck       *coordinator.Coordinator
	agents     Agents
	changed    wake.Signal // has Run update the fans
	saveFailed wake.Signal

	mu   sync.Mutex // guards fans, and all that they hold
	fans []*record
}

// NewRegistry loads the fans in root, a folder that need not exist.
func NewRegistry(root string, deck *coordinator.Coordinator, agents Agents) *Registry {
	fans, err := readRecords(root)
	deck.SetProblem("fans", err)
	return &Registry{root: root, deck: deck, agents: agents, changed: wake.NewSignal(), saveFailed: wake.NewSignal(), fans: fans}
}

// List returns a repository's fans, or with no repository all of them, oldest first.
func (g *Registry) List(repo string) []protocol.Fan {
	g.mu.Lock()
	defer g.mu.Unlock()
	records := g.fans
	if repo != "" {
		g.adoptMoved(repo)
		records = g.fansOf(repo)
	}
	var fans []protocol.Fan
	for _, r := range records {
		fans = append(fans, g.view(r))
	}
	slices.SortStableFunc(fans, func(a, b protocol.Fan) int { return a.Made.Compare(b.Made) })
	return fans
}

// fansOf lists a repository's records. It needs the lock.
func (g *Registry) fansOf(repo string) []*record {
	return slices.DeleteFunc(slices.Clone(g.fans), func(r *record) bool { return r.Repo != repo })
}

// view brings a record up to date, and returns a copy of its fan with the live sessions filled in. It needs the lock.
func (g *Registry) view(r *record) protocol.Fan {
	sessions := g.deck.Status().Live()
	g.observe(r, sessions)
	f := r.Fan
	f.Attempts = slices.Clone(f.Attempts)
	f.Abandoned = f.Made.IsZero() && !g.agents.Runs(r.Creator)
	for i := range f.Attempts {
		a := &f.Attempts[i]
		if agent := r.agent(i, sessions); agent != nil {
			a.Session = agent.ID
			a.State = agent.State
		}
		for _, s := range r.sessionsIn(i, sessions) {
			a.Open = append(a.Open, s.ID)
		}
	}
	return f
}

// Open records a new fan, whose worktrees the process creator is about to make. Once all its agents
// are started, that must [Registry.Release] the fan, or else [Registry.Stop] and [Registry.Forget] it.
func (g *Registry) Open(ctx context.Context, p protocol.FanPlan, creator int) (protocol.Fan, error) {
	if err := g.check(ctx, &p); err != nil {
		return protocol.Fan{}, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	parent := repoFolder(g.root, p.Repo)
	name, err := chooseName(p, g.sharingNames(p.Repo, parent))
	if err != nil {
		return protocol.Fan{}, err
	}
	p.Name = name
	folder, err := makeFolder(filepath.Join(parent, name))
	if err != nil {
		return protocol.Fan{}, err
	}
	r := newRecord(p, folder, creator)
	if err := r.save(); err != nil {
		eraseErr := r.erase()
		return protocol.Fan{}, errors.Join(err, eraseErr)
	}
	replaced := func(old *record) bool { return old.Ref(0) == r.Ref(0) || old.folder == r.folder }
	g.fans = slices.DeleteFunc(g.fans, replaced)
	g.fans = append(g.fans, r)
	return g.view(r), nil
}

// sharingNames lists the fans whose names a new one in parent must not take: the repository's own,
// and those that a repository which once had its path has left in that folder. It needs the lock.
func (g *Registry) sharingNames(repo, parent string) []*record {
	var fans []*record
	for _, r := range g.fans {
		sameParent := filepath.Base(filepath.Dir(r.folder)) == filepath.Base(parent)
		if r.Repo == repo || sameParent {
			fans = append(fans, r)
		}
	}
	return fans
}

// check refuses a plan that is sure to fail, and cleans its prompt.
func (g *Registry) check(ctx context.Context, p *protocol.FanPlan) error {
	if len(p.Starters) < 1 || len(p.Starters) > MaxAttempts {
		return message.New("fan_attempt_count", "a fan has 1 to {limit} attempts", MaxAttempts)
	}
	prompt, err := session.CleanPrompt(p.Prompt)
	if err != nil {
		return err
	}
	p.Prompt = prompt
	if err := os.MkdirAll(g.root, 0o700); err != nil {
		return err
	}
	root, _ := filepath.EvalSymlinks(g.root) // it has just been made
	hasCheckout := filepath.Base(p.Repo) == ".git"
	if hasCheckout && within(filepath.Dir(p.Repo), root) {
		return message.New("fan_inside_checkout", "the attempts would be inside the checkout, in {folder}; start AgentDeck with XDG_STATE_HOME elsewhere", root)
	}
	for _, starter := range slices.Compact(slices.Sorted(slices.Values(p.Starters))) {
		if err := g.agents.CheckLaunch(ctx, p.Launch(starter, g.root), p.Prompt); err != nil {
			return err
		}
	}
	return nil
}

// makeFolder makes a fan's folder, which may exist if it holds no worktree. It returns its path with no link in it.
func makeFolder(path string) (string, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", err
	}
	files, err := os.ReadDir(path)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(files, os.DirEntry.IsDir) {
		return "", message.New("fan_folder_taken", "the folder {folder} is in the way; remove it, or choose another --name", path)
	}
	return filepath.EvalSymlinks(path)
}

// withFan calls f on the fan that ref names, with the lock held.
func (g *Registry) withFan(ref protocol.FanRef, f func(*record) error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	defer g.changed.Notify()
	for _, r := range g.fansOf(ref.Repo) {
		if r.Name == ref.Name {
			return f(r)
		}
	}
	return message.New("no_such_fan", "this repository has no fan {fan:q}", ref.Name)
}

// lockLaunches waits until no agent of the fan is being launched, and holds off
// further launches until unlock is called. A launch may outlast the command that asked for it.
func (g *Registry) lockLaunches(ref protocol.FanRef) (unlock func()) {
	var starting *sync.Mutex
	err := g.withFan(ref, func(r *record) error {
		starting = &r.starting
		return nil
	})
	if err != nil { // with no such fan, there is nothing to wait for
		return func() {}
	}
	starting.Lock()
	return starting.Unlock
}

// Start starts an attempt's agent on behalf of a caller.
func (g *Registry) Start(ctx context.Context, s protocol.AttemptStart, by session.Caller) error {
	unlock := g.lockLaunches(s.FanRef)
	defer unlock()
	var l session.Launch
	err := g.withFan(s.FanRef, func(r *record) error {
		a, err := r.Attempt(s.Attempt)
		if err != nil {
			return err
		}
		if a.Prompt != "" {
			return message.New("attempt_started_already", "the agent of {branch} was started already", a.Branch)
		}
		l = by.Bound(s.Launch(a.Starter, a.Dir))
		return nil
	})
	if err != nil {
		return err
	}
	if err := g.agents.Start(ctx, l); err != nil {
		return err
	}
	return g.withFan(s.FanRef, func(r *record) error {
		r.Attempts[s.Attempt-1].Prompt = protocol.PromptWaiting
		r.AgentStates[s.Attempt-1].waitingSince = time.Now()
		g.observe(r, g.deck.Status().Live())
		return r.save()
	})
}

// Release lets the prompt go out, unless an agent has failed. No agent has it until then, so undoing the fan loses no work.
func (g *Registry) Release(ref protocol.FanRef) (protocol.Fan, error) {
	var released protocol.Fan
	err := g.withFan(ref, func(r *record) error {
		if err := g.checkAgents(r); err != nil {
			return err
		}
		madeBefore := r.Made
		if r.Made.IsZero() {
			r.Made = time.Now()
		}
		if err := r.save(); err != nil {
			r.Made = madeBefore // so that the command can undo the fan
			return err
		}
		released = g.view(r)
		return nil
	})
	return released, err
}

// checkAgents fails if an agent of the fan has ended, or cannot be given a prompt. It needs the lock.
func (g *Registry) checkAgents(r *record) error {
	sessions := g.deck.Status().Live()
	g.observe(r, sessions)
	for i, a := range r.Attempts {
		if !a.Live() {
			return message.New(message.EndedAtStart, "{starter} ended as it started; run it yourself to see more", a.Starter)
		}
		agent := r.agent(i, sessions)
		if agent == nil {
			continue
		}
		if err := agent.Check(session.OpQueue); err != nil {
			return err
		}
	}
	return nil
}

// Note records what a command has found out.
func (g *Registry) Note(n protocol.AttemptNote) error {
	return g.withFan(n.FanRef, func(r *record) error {
		a, err := r.Attempt(n.Attempt)
		if err != nil {
			return err
		}
		if n.Branch != "" {
			a.Branch = n.Branch
			a.Saved = n.Saved
		}
		a.Kept = a.Kept || n.Kept
		a.MergedInto = cmp.Or(n.MergedInto, a.MergedInto)
		if n.Check != nil {
			a.Check = *n.Check
		}
		return r.save()
	})
}

// Forget deletes the record of a fan that was never released, or has no worktree left.
func (g *Registry) Forget(ref protocol.FanRef) error {
	return g.withFan(ref, func(r *record) error {
		if !r.Made.IsZero() && !r.usedUp() {
			return message.New("fan_under_way", "{fan} is under way", r.Name)
		}
		g.fans = slices.DeleteFunc(g.fans, func(other *record) bool { return other == r })
		return r.erase()
	})
}
