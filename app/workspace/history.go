package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/app/store"
	"agentdeck/core/session"
	"agentdeck/providers"
)

const (
	// maxPast is how many past conversations are listed.
	maxPast = 30
	// lastWriteWithin is how long after a visit's end its conversation may still be written to.
	lastWriteWithin = 10 * time.Second
)

// search lists the conversations of a provider or profile whose ids start with prefix, newest first.
// With no prefix it lists only the person's own.
func (k *survey) search(ctx context.Context, starter, prefix string) ([]session.Past, error) {
	r, err := k.recipe(starter)
	if err != nil {
		return nil, err
	}
	var all []session.Past
	for _, h := range k.homes(r) {
		found, err := k.history(ctx, r, h.dir, prefix, maxPast+len(k.sessions))
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			p.Profile = h.profile
			all = append(all, p)
		}
	}
	// Accounts may share their conversations, or have copies. The one that a visit names comes first.
	rank := func(p session.Past) int {
		if k.lastVisit(r, p) != nil {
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
			unique = append(unique, k.asLastRun(r, p))
		}
	}
	return unique, nil
}

// history lists the newest conversations in a home. With no prefix,
// it reads on past those that are not the person's own until it has limit.
func (k *survey) history(ctx context.Context, r providers.Recipe, home, prefix string, limit int) ([]session.Past, error) {
	for n := limit; ; n *= 4 {
		found, err := r.History(ctx, home, prefix, n)
		if err != nil || prefix != "" {
			return found, err
		}
		exhausted := len(found) < n
		found = slices.DeleteFunc(found, k.sideWork)
		if exhausted || len(found) >= limit {
			return found, nil
		}
	}
}

// sideWork reports whether a conversation is a delegated task's, or that of a fan's attempt which was dropped.
func (k *survey) sideWork(p session.Past) bool {
	if p.Headless && k.visit(p) == nil { // or else the person has gone on with it
		return true
	}
	below, err := filepath.Rel(k.fans, p.Dir)
	return k.fans != "" && err == nil && filepath.IsLocal(below) && CheckFolder(p.Dir) != nil
}

// lastVisit returns the visit in which a conversation was open in p's home, or nil.
func (k *survey) lastVisit(r providers.Recipe, p session.Past) *store.Visit {
	if v := k.visit(p); v != nil && cmp.Or(v.Home, r.UsualHome()) == p.Home {
		return v
	}
	return nil
}

// asLastRun gives a conversation the profile and folder that it was last seen
// with. Some CLIs record only the folder that a conversation began in.
func (k *survey) asLastRun(r providers.Recipe, p session.Past) session.Past {
	v := k.lastVisit(r, p)
	if v == nil {
		return p
	}
	p.Profile = cmp.Or(v.Profile, p.Profile)
	ranSince := v.Fate == store.Ended && p.At.Sub(v.At) > lastWriteWithin
	if !ranSince && CheckFolder(v.Dir) == nil {
		p.Dir = v.Dir
	}
	return p
}

// home is a folder of a CLI, and the profile that it belongs to, if any.
type home struct{ dir, profile string }

// homes lists where a recipe's conversations may be: for a profile, in its own home alone.
func (k *survey) homes(r providers.Recipe) []home {
	homes := []home{{r.Home(), r.Profile}}
	if r.Profile != "" {
		return homes
	}
	add := func(dir, profile string) {
		if dir != "" && !slices.ContainsFunc(homes, func(h home) bool { return h.dir == dir }) {
			homes = append(homes, home{dir, profile})
		}
	}
	for _, other := range k.recipes() {
		if other.Provider == r.Provider {
			add(other.Home(), other.Profile)
		}
	}
	for _, dir := range k.Providers[r.Provider].Homes {
		add(dir.Name, "")
	}
	for _, v := range k.visits {
		if v.Provider == r.Provider {
			add(cmp.Or(v.Home, r.UsualHome()), "")
		}
	}
	return homes
}

func (k *survey) visit(p session.Past) *store.Visit {
	if i := slices.IndexFunc(k.visits, func(v store.Visit) bool { return v.Provider == p.Provider && v.ID == p.ID }); i >= 0 {
		return &k.visits[i]
	}
	return nil
}

// holder returns the id of the session that has a conversation open, if any.
func (k *survey) holder(p session.Past) string {
	for i := range k.sessions {
		if s := &k.sessions[i]; s.Provider == p.Provider && isLocal(s) && visitOf(s).ID == p.ID {
			return s.ID
		}
	}
	return ""
}

// closed lists the conversations that can be resumed.
func (k *survey) closed(ctx context.Context, starter string) ([]session.Past, error) {
	all, err := k.search(ctx, starter, "")
	all = slices.DeleteFunc(all, func(p session.Past) bool { return k.holder(p) != "" })
	return all[:min(len(all), maxPast)], err
}

// find returns the one conversation that is meant.
func (k *survey) find(ctx context.Context, want session.Launch) (session.Past, error) {
	if want.Conversation == "" {
		all, err := k.closed(ctx, want.Starter)
		if len(all) == 0 {
			return session.Past{}, cmp.Or(err, fmt.Errorf("%s has no past session", want.Starter))
		}
		return all[0], nil
	}
	all, err := k.matches(ctx, want)
	switch {
	case err != nil:
		return session.Past{}, err
	case len(all) == 0:
		return session.Past{}, fmt.Errorf("%s has no session %q; agentdeck resume %[1]s --list lists them", want.Starter, want.Conversation)
	case len(all) > 1:
		return session.Past{}, fmt.Errorf("%q starts more than one id; give more of it", want.Conversation)
	case k.holder(all[0]) != "":
		return session.Past{}, fmt.Errorf("it is open already, as %s", k.holder(all[0]))
	}
	return all[0], nil
}

// matches lists the conversations that an id may mean. Where a CLI's history cannot be read, the id is taken at its word.
func (k *survey) matches(ctx context.Context, want session.Launch) ([]session.Past, error) {
	r, err := k.recipe(want.Starter)
	if err != nil || r.HasHistory() {
		return k.search(ctx, want.Starter, want.Conversation)
	}
	p := session.Past{Provider: r.Provider, ID: want.Conversation}
	if v := k.visit(p); v != nil {
		p = v.Past
	} else if want.Dir == "" {
		return nil, fmt.Errorf("the history of %s cannot be read; give the session's folder with --dir", r.Provider)
	}
	return []session.Past{p}, nil
}
