package workspace

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentdeck/app/store"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/subpath"
	"agentdeck/providers/launch"
)

const (
	// maxPast is how many past conversations are listed.
	maxPast = 30
	// lastWriteWithin is how long after a run's end its conversation may still be written to.
	lastWriteWithin = 10 * time.Second
)

// search lists the conversations of a provider or profile whose ids start with prefix, newest first.
// With no prefix it lists only the person's own.
func (inv *inventory) search(ctx context.Context, starter, prefix string) ([]session.Past, error) {
	r, err := inv.recipe(starter)
	if err != nil {
		return nil, err
	}
	var all []session.Past
	for _, h := range inv.homes(r) {
		found, err := inv.history(ctx, r, h.dir, prefix, maxPast+len(inv.sessions))
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			p.Profile = h.profile
			all = append(all, p)
		}
	}
	// Accounts may share their conversations, or have copies. The one that a run names comes first.
	rank := func(p session.Past) int {
		if inv.runInHome(r, p) != nil {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b session.Past) int { return cmp.Or(newestFirst(a, b), rank(a)-rank(b)) })
	listed := map[string]bool{}
	var unique []session.Past
	for _, p := range all {
		if !listed[p.ID] {
			listed[p.ID] = true
			unique = append(unique, inv.asLastRun(r, p))
		}
	}
	return unique, nil
}

// history lists the newest conversations in a home. With no prefix,
// it reads on past those that are not the person's own until it has limit.
func (inv *inventory) history(ctx context.Context, r launch.Recipe, home, prefix string, limit int) ([]session.Past, error) {
	for n := limit; ; n *= 4 {
		found, err := r.History(ctx, home, prefix, n)
		if err != nil || prefix != "" {
			return found, err
		}
		exhausted := len(found) < n
		found = slices.DeleteFunc(found, inv.isSideWork)
		if exhausted || len(found) >= limit {
			return found, nil
		}
	}
}

// isSideWork reports whether a conversation is a delegated task's, or that of a fan's attempt which was dropped.
func (inv *inventory) isSideWork(p session.Past) bool {
	if p.Headless && inv.runOf(p) == nil { // with a run, the person has gone on with it
		return true
	}
	inAttempt := inv.fans != "" && subpath.Within(p.Dir, inv.fans)
	return inAttempt && CheckFolder(p.Dir) != nil
}

// runInHome returns the run in which a conversation was open in p's home, or nil.
func (inv *inventory) runInHome(r launch.Recipe, p session.Past) *store.Run {
	if run := inv.runOf(p); run != nil && cmp.Or(run.Home, r.UsualHome()) == p.Home {
		return run
	}
	return nil
}

// asLastRun gives a conversation the name, profile and folder that it was last seen
// with. Some CLIs record only the folder that a conversation began in.
func (inv *inventory) asLastRun(r launch.Recipe, p session.Past) session.Past {
	run := inv.runInHome(r, p)
	if run == nil {
		return p
	}
	p.Title = cmp.Or(run.Name, p.Title)
	p.Profile = cmp.Or(run.Profile, p.Profile)
	ranSince := run.Status == store.Ended && p.At.Sub(run.At) > lastWriteWithin
	if !ranSince && CheckFolder(run.Dir) == nil {
		p.Dir = run.Dir
	}
	return p
}

// home is a folder of a CLI, and the profile that it belongs to, if any.
type home struct{ dir, profile string }

// homes lists where a recipe's conversations may be: for a profile, in its own home alone.
func (inv *inventory) homes(r launch.Recipe) []home {
	homes := []home{{dir: r.Home(), profile: r.Profile}}
	if r.Profile != "" {
		return homes
	}
	add := func(dir, profile string) {
		if dir != "" && !slices.ContainsFunc(homes, func(h home) bool { return h.dir == dir }) {
			homes = append(homes, home{dir: dir, profile: profile})
		}
	}
	for _, other := range inv.recipes() {
		if other.Provider == r.Provider {
			add(other.Home(), other.Profile)
		}
	}
	for _, dir := range inv.Providers[r.Provider].Homes {
		add(dir.Name, "")
	}
	for _, run := range inv.runs {
		if run.Provider == r.Provider {
			add(cmp.Or(run.Home, r.UsualHome()), "")
		}
	}
	return homes
}

// runOf returns the latest run of a conversation, or nil.
func (inv *inventory) runOf(p session.Past) *store.Run {
	i := slices.IndexFunc(inv.runs, func(run store.Run) bool { return run.Provider == p.Provider && run.ID == p.ID })
	if i < 0 {
		return nil
	}
	return &inv.runs[i]
}

// sessionWith returns the id of the session that has a conversation open, or "".
func (inv *inventory) sessionWith(p session.Past) string {
	for i := range inv.sessions {
		s := &inv.sessions[i]
		if s.Provider == p.Provider && isLocal(s) && newRun(s).ID == p.ID {
			return s.ID
		}
	}
	return ""
}

// resumable lists the conversations that can be resumed.
func (inv *inventory) resumable(ctx context.Context, starter string) ([]session.Past, error) {
	all, err := inv.search(ctx, starter, "")
	all = slices.DeleteFunc(all, func(p session.Past) bool { return inv.sessionWith(p) != "" })
	return all[:min(len(all), maxPast)], err
}

// find returns the one conversation that a launch means. With no id, that is the latest.
func (inv *inventory) find(ctx context.Context, want session.Launch) (session.Past, error) {
	if want.Conversation == "" {
		return inv.findLatest(ctx, want.Starter)
	}
	all, err := inv.matches(ctx, want)
	switch {
	case err != nil:
		return session.Past{}, err
	case len(all) == 0:
		return session.Past{}, message.New("no_such_conversation",
			"{starter} has no session {conversation:q}; agentdeck resume {starter} --list lists them", want.Starter, want.Conversation)
	case len(all) > 1:
		return session.Past{}, message.New("ambiguous_conversation",
			"more than one id starts with {conversation:q}; type more of the id", want.Conversation)
	}
	if id := inv.sessionWith(all[0]); id != "" {
		return session.Past{}, message.New("conversation_open", "it is open already, as {session}", id)
	}
	return all[0], nil
}

func (inv *inventory) findLatest(ctx context.Context, starter string) (session.Past, error) {
	all, err := inv.resumable(ctx, starter)
	if err != nil {
		return session.Past{}, err
	}
	if len(all) == 0 {
		return session.Past{}, message.New("no_past_session", "{starter} has no past session", starter)
	}
	return all[0], nil
}

// matches lists the conversations that an id may mean. Where a CLI's history cannot be read, the id is taken at its word.
func (inv *inventory) matches(ctx context.Context, want session.Launch) ([]session.Past, error) {
	r, err := inv.recipe(want.Starter)
	if err != nil || r.HasHistory() {
		return inv.search(ctx, want.Starter, want.Conversation)
	}
	p := session.Past{Provider: r.Provider, ID: want.Conversation}
	if run := inv.runOf(p); run != nil {
		p = run.Past
	} else if want.Dir == "" {
		return nil, message.New("past_sessions_unreadable",
			"the history of {provider} cannot be read; give the session's folder with --dir", r.Provider)
	}
	return []session.Past{p}, nil
}
