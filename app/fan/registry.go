package fan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// Agents is all that a registry needs besides the deck's intents.
type Agents interface {
	// CheckLaunch returns why a launch, or a prompt to its agent, would be refused.
	CheckLaunch(ctx context.Context, l session.Launch, prompt string) error
	// Prompts lists what the queue holds for a session.
	Prompts(id string) ([]session.Prompt, error)
	// Alive reports whether a session's process runs, and Runs whether any has that pid.
	Alive(session.Key) bool
	Runs(pid int) bool
	// Windows returns a function to close each window that is open, and was opened for an agent in dir.
	Windows(dir string) []func()
}

// Registry keeps the fans. It is safe for concurrent use.
type Registry struct {
	root    string
	deck    *coordinator.Coordinator
	agents  Agents
	stirred chan struct{}

	mu   sync.Mutex // guards fans, and all that they hold
	fans []*record
}

// NewRegistry takes up the fans in root, a folder that need not exist.
func NewRegistry(root string, deck *coordinator.Coordinator, agents Agents) *Registry {
	fans, err := readRecords(root)
	deck.SetProblem("fans", err)
	return &Registry{root: root, deck: deck, agents: agents, stirred: make(chan struct{}, 1), fans: fans}
}

// List returns a repository's fans, oldest first.
func (g *Registry) List(repo string) []Fan {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.adopt(repo)
	var fans []Fan
	for _, r := range g.of(repo) {
		fans = append(fans, g.view(r))
	}
	slices.SortStableFunc(fans, func(a, b Fan) int { return a.Made.Compare(b.Made) })
	return fans
}

func (g *Registry) of(repo string) []*record {
	return slices.DeleteFunc(slices.Clone(g.fans), func(r *record) bool { return r.Repo != repo })
}

// view returns the fan as it stands now.
func (g *Registry) view(r *record) Fan {
	sessions := g.deck.Status().Live()
	g.observe(r, sessions)
	f := r.Fan
	f.Attempts, f.Abandoned = slices.Clone(f.Attempts), f.Made.IsZero() && !g.agents.Runs(r.Maker)
	for i := range f.Attempts {
		a := &f.Attempts[i]
		if s := r.agent(i, sessions); s != nil {
			a.Session, a.State = s.ID, s.State
		}
		for _, s := range r.occupants(i, sessions) {
			a.Open = append(a.Open, s.ID)
		}
	}
	return f
}

// Open records a new fan, whose worktrees the process maker is about to make. Once all its agents
// are started, it must [Registry.Release] the fan, or else [Registry.Stop] and [Registry.Forget] it.
func (g *Registry) Open(ctx context.Context, p Plan, maker int) (f Fan, err error) {
	if err := g.vet(ctx, &p); err != nil {
		return f, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	home := shelf(g.root, p.Repo)
	// A repository that was renamed has left its fans' folders on the shelf of its old path.
	rivals := slices.DeleteFunc(slices.Clone(g.fans), func(r *record) bool {
		return r.Repo != p.Repo && filepath.Base(filepath.Dir(r.folder)) != filepath.Base(home)
	})
	p.Name, err = chooseName(p, rivals)
	if err != nil {
		return f, err
	}
	folder, err := makeFolder(filepath.Join(home, p.Name))
	if err != nil {
		return f, err
	}
	r := newRecord(p, folder, maker)
	if err := r.save(); err != nil {
		return f, errors.Join(err, r.erase())
	}
	g.fans = append(slices.DeleteFunc(g.fans, func(old *record) bool { return old.Ref(0) == r.Ref(0) || old.folder == r.folder }), r)
	return g.view(r), nil
}

// vet refuses all that can be foreseen, and cleans the prompt.
func (g *Registry) vet(ctx context.Context, p *Plan) (err error) {
	if len(p.Starters) < 1 || len(p.Starters) > MaxAttempts {
		return fmt.Errorf("a fan has 1 to %d attempts", MaxAttempts)
	}
	if g.deck.Status().NoTmux {
		return errors.New("tmux is not installed, and without it no agent can be given a prompt")
	}
	if p.Prompt, err = session.CleanPrompt(p.Prompt); err != nil {
		return err
	}
	if err := os.MkdirAll(g.root, 0o700); err != nil {
		return err
	}
	if root, _ := filepath.EvalSymlinks(g.root); filepath.Base(p.Repo) == ".git" && within(filepath.Dir(p.Repo), root) {
		return fmt.Errorf("the attempts would be inside the checkout, in %s; start AgentDeck with XDG_STATE_HOME elsewhere", root)
	}
	for _, starter := range slices.Compact(slices.Sorted(slices.Values(p.Starters))) {
		if err := g.agents.CheckLaunch(ctx, p.launch(starter, g.root), p.Prompt); err != nil {
			return err
		}
	}
	return nil
}

// makeFolder returns the path, as a process sees it, of a folder that holds at most a record.
func makeFolder(path string) (string, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", err
	}
	files, err := os.ReadDir(path)
	if err != nil || slices.ContainsFunc(files, os.DirEntry.IsDir) {
		return "", cmp.Or(err, fmt.Errorf("the folder %s is in the way; remove it, or choose another --name", path))
	}
	return filepath.EvalSymlinks(path)
}

// with calls f on the fan that ref names, with the lock held.
func (g *Registry) with(ref Ref, f func(*record) error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	defer g.stir()
	for _, r := range g.of(ref.Repo) {
		if r.Name == ref.Name {
			return f(r)
		}
	}
	return fmt.Errorf("this repository has no fan %q", ref.Name)
}

// turn waits until no agent of the fan is being launched, which may outlast the command that asked for it.
func (g *Registry) turn(ref Ref) (release func()) {
	turn := new(sync.Mutex)
	_ = g.with(ref, func(r *record) error { // with no such fan, there is nothing to wait for
		turn = &r.starting
		return nil
	})
	turn.Lock()
	return turn.Unlock
}

// Start starts an attempt's agent on behalf of a caller.
func (g *Registry) Start(ctx context.Context, s Start, by session.Caller) error {
	defer g.turn(s.Ref)()
	var l session.Launch
	err := g.with(s.Ref, func(r *record) error {
		a, err := r.Attempt(s.Attempt)
		if err != nil {
			return err
		}
		if a.Prompt != "" {
			return fmt.Errorf("the agent of %s was started already", a.Branch)
		}
		l = by.Bound(s.launch(a.Starter, a.Dir))
		return nil
	})
	if err == nil {
		_, err = g.deck.Do(ctx, session.Intent{Op: session.OpNew, Launch: l})
	}
	if err != nil {
		return err
	}
	return g.with(s.Ref, func(r *record) error {
		r.Attempts[s.Attempt-1].Prompt, r.Seats[s.Attempt-1].waiting = Waiting, time.Now()
		g.observe(r, g.deck.Status().Live())
		return r.save()
	})
}

// Release lets the prompt go out, unless an agent has failed. No agent has it until then, so undoing the fan loses no work.
func (g *Registry) Release(ref Ref) (f Fan, _ error) {
	err := g.with(ref, func(r *record) error {
		sessions := g.deck.Status().Live()
		g.observe(r, sessions)
		for i, a := range r.Attempts {
			if !a.live() {
				return fmt.Errorf("%s ended as it started; run it yourself to see why", a.Starter)
			}
			if s := r.agent(i, sessions); s != nil && s.Check(session.OpQueue) != nil {
				return s.Check(session.OpQueue)
			}
		}
		was := r.Made
		r.Made = cmp.Or(was, time.Now())
		if err := r.save(); err != nil {
			r.Made = was // the command will undo it
			return err
		}
		f = g.view(r)
		return nil
	})
	return f, err
}

// Note records what a command has found out.
func (g *Registry) Note(n Note) error {
	return g.with(n.Ref, func(r *record) error {
		a, err := r.Attempt(n.Attempt)
		if err != nil {
			return err
		}
		if n.Branch != "" {
			a.Branch, a.Saved = n.Branch, n.Saved
		}
		if n.Check != nil {
			a.Check = *n.Check
		}
		return r.save()
	})
}

// Stop closes every agent in the fan's folders, but for those of the attempt that ref names.
func (g *Registry) Stop(ctx context.Context, ref Ref, by session.Caller) error {
	defer g.turn(ref)()
	var ids, dirs []string
	err := g.with(ref, func(r *record) error {
		for _, a := range g.view(r).Attempts {
			if a.Number != ref.Attempt {
				ids, dirs = append(ids, a.Open...), append(dirs, a.Dir)
			}
		}
		if slices.Contains(ids, by.Session) {
			return fmt.Errorf("%s works in an attempt that would be removed; run this from elsewhere", by.Session)
		}
		return nil
	})
	if err != nil {
		return err
	}
	failures := make([]error, len(ids))
	var closing sync.WaitGroup
	for i, id := range ids {
		closing.Go(func() {
			_, err := g.deck.Do(ctx, session.Intent{Op: session.OpClose, Target: id})
			if _, gone := g.deck.Session(id); err != nil && gone == nil {
				failures[i] = fmt.Errorf("%w; end it yourself, and try again", err)
			}
		})
	}
	closing.Wait()
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	for _, dir := range dirs {
		for _, closeIt := range g.agents.Windows(dir) { // of an agent that is not listed yet
			closeIt()
		}
	}
	return nil
}

// Forget deletes the record of a fan that was never released.
func (g *Registry) Forget(ref Ref) error {
	return g.with(ref, func(r *record) error {
		if !r.Made.IsZero() {
			return fmt.Errorf("%s is under way", r.Name)
		}
		g.fans = slices.DeleteFunc(g.fans, func(other *record) bool { return other == r })
		return r.erase()
	})
}
