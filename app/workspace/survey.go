package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/app/config"
	"agentdeck/app/store"
	"agentdeck/core/session"
	"agentdeck/providers"
)

// maxRecent is how many folders are offered besides the config's.
const maxRecent = 12

// survey is what there is to start, at one moment.
type survey struct {
	*config.Settings
	login    map[string]string
	asked    bool // login is the login shell's own answer
	visits   []store.Visit
	sessions []session.Session
	fans     string // the folder of the fans' worktrees, if there is one
}

func (l *Launcher) survey(ctx context.Context) *survey {
	k := &survey{Settings: l.Settings()}
	k.login, k.asked = LoginEnv(ctx, l.Paths.Home)
	k.login["HOME"] = cmp.Or(k.login["HOME"], l.Paths.Home)
	k.visits, k.sessions = l.recorded(), l.Deck.Status().Live()
	k.fans, _ = filepath.EvalSymlinks(l.Paths.Fans()) // as an agent in it sees it
	return k
}

// Recipe returns the recipe of a provider or a profile, for one who has the given variables.
func Recipe(settings *config.Settings, name string, env map[string]string) (providers.Recipe, error) {
	return (&survey{Settings: settings, login: env}).recipe(name)
}

// recipe returns the recipe of a provider or a profile.
func (k *survey) recipe(name string) (providers.Recipe, error) {
	p, isProfile := k.Profiles[name]
	if !isProfile {
		if err := k.Catalog.Check(name); err != nil {
			known := strings.Join(slices.Sorted(maps.Keys(k.Profiles)), ", ")
			return providers.Recipe{}, fmt.Errorf("%w, or a profile that config apply has approved (%s)", err, cmp.Or(known, "none yet"))
		}
	}
	r, err := k.Catalog.Recipe(cmp.Or(p.Provider, name), k.login)
	if err != nil {
		return r, err
	}
	if isProfile {
		r.Profile = name
	}
	for _, command := range [][]string{k.Providers[r.Provider].Command, p.Command} {
		if command != nil {
			r.Command = slices.Clone(command)
			for i, word := range command {
				r.Command[i] = k.expand(word)
			}
		}
	}
	for variable, value := range p.Env {
		r.Env[variable] = k.expand(value)
	}
	return r, r.MoveHome(p.Home.Name)
}

func (k *survey) expand(word string) string {
	if below, ok := strings.CutPrefix(word, "~/"); ok {
		return filepath.Join(k.login["HOME"], below)
	}
	return word
}

// recipeFor is recipe, but a past conversation brings its own home, and its own profile unless another is named.
func (k *survey) recipeFor(name string, past session.Past) (providers.Recipe, error) {
	if _, named := k.Profiles[name]; !named && past.Profile != "" {
		if name = past.Profile; k.Profiles[name].Provider != past.Provider {
			return providers.Recipe{}, fmt.Errorf("it ran under the profile %s, which the config no longer has", name)
		}
	}
	r, err := k.recipe(name)
	if err != nil {
		return r, err
	}
	return r, r.MoveHome(past.Home)
}

// recipes lists those that work: each CLI's own, and then its profiles.
func (k *survey) recipes() (all []providers.Recipe) {
	for _, name := range slices.Concat(k.Catalog.Names(), slices.Sorted(maps.Keys(k.Profiles))) {
		if r, err := k.recipe(name); err == nil {
			all = append(all, r)
		}
	}
	return all
}

func (k *survey) choices(ctx context.Context) (c session.Choices) {
	offered := slices.DeleteFunc(k.recipes(), func(r providers.Recipe) bool { return !installed(r) })
	for _, r := range offered {
		c.Starters = append(c.Starters, r.Starter())
	}
	for _, w := range k.Workspaces {
		c.Dirs = append(c.Dirs, w.Name)
	}
	full := len(c.Dirs) + maxRecent
	offer := func(dir string) {
		if len(c.Dirs) < full && !slices.Contains(c.Dirs, dir) && CheckFolder(dir) == nil {
			c.Dirs = append(c.Dirs, dir)
		}
	}
	for _, v := range k.visits {
		offer(v.Dir)
	}
	if len(c.Dirs) < full { // AgentDeck may be new here, and the CLIs are not
		for _, p := range k.latest(ctx, offered) {
			offer(p.Dir)
		}
	}
	if c.Dirs == nil {
		c.Dirs = []string{k.login["HOME"]}
	}
	return c
}

// latest lists the recipes' recent conversations, newest first.
func (k *survey) latest(ctx context.Context, recipes []providers.Recipe) (all []session.Past) {
	for _, r := range recipes {
		if r.Profile == "" {
			past, _ := k.history(ctx, r, r.Home(), "", maxRecent) // Resume reports what cannot be read
			all = append(all, past...)
		}
	}
	slices.SortStableFunc(all, newestFirst)
	return all
}

func newestFirst(a, b session.Past) int { return b.At.Compare(a.At) }
