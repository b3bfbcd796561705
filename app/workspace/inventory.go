package workspace

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/app/config"
	"agentdeck/app/store"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/launch"
)

// maxRecent is how many folders are offered besides the config's.
const maxRecent = 12

// inventory is what can be started or resumed, at one moment.
type inventory struct {
	*config.Settings
	login         map[string]string // the variables that an agent would start with
	loginAnswered bool              // they are the login shell's, and not just our own
	runs          []store.Run
	sessions      []session.Session
	fans          string // the folder of the fans' worktrees, if there is one
}

func (l *Launcher) inventory(ctx context.Context) *inventory {
	inv := &inventory{Settings: l.settings()}
	inv.login, inv.loginAnswered = LoginEnv(ctx, l.paths.Home)
	inv.login["HOME"] = cmp.Or(inv.login["HOME"], l.paths.Home)
	inv.runs = l.currentRuns()
	inv.sessions = l.deck.Status().Live()
	inv.fans, _ = filepath.EvalSymlinks(l.paths.Fans()) // as an agent in it sees it
	return inv
}

// Recipe returns the recipe of a provider or a profile, for one who has the given variables.
func Recipe(settings *config.Settings, name string, env map[string]string) (launch.Recipe, error) {
	return (&inventory{Settings: settings, login: env}).recipe(name)
}

// recipe returns the recipe of a provider or a profile.
func (inv *inventory) recipe(name string) (launch.Recipe, error) {
	p, isProfile := inv.Profiles[name]
	if !isProfile {
		if err := inv.Catalog.Check(name); err != nil {
			known := strings.Join(slices.Sorted(maps.Keys(inv.Profiles)), ", ")
			return launch.Recipe{}, message.New("unknown_starter",
				"{cause}, or a profile that config apply has approved ({profiles})", err, cmp.Or(known, "none yet"))
		}
	}
	r, err := launch.NewRecipe(inv.Catalog, cmp.Or(p.Provider, name), inv.login)
	if err != nil {
		return r, err
	}
	if isProfile {
		r.Profile = name
	}
	command := p.Command
	if command == nil {
		command = inv.Providers[r.Provider].Command
	}
	if command != nil {
		r.Command = make([]string, len(command))
		for i, word := range command {
			r.Command[i] = inv.expand(word)
		}
	}
	for variable, value := range p.Env {
		r.Env[variable] = inv.expand(value)
	}
	err = r.MoveHome(p.Home.Name)
	return r, err
}

// expand replaces a leading ~/ with the login shell's home folder.
func (inv *inventory) expand(word string) string {
	if below, ok := strings.CutPrefix(word, "~/"); ok {
		return filepath.Join(inv.login["HOME"], below)
	}
	return word
}

// recipeFor is recipe, but a past conversation brings its own home, and its own profile unless another is named.
func (inv *inventory) recipeFor(name string, past session.Past) (launch.Recipe, error) {
	if _, named := inv.Profiles[name]; !named && past.Profile != "" {
		name = past.Profile
		if inv.Profiles[name].Provider != past.Provider {
			return launch.Recipe{}, message.New("profile_gone", "it ran under the profile {profile}, which the config no longer has", name)
		}
	}
	r, err := inv.recipe(name)
	if err != nil {
		return r, err
	}
	err = r.MoveHome(past.Home)
	return r, err
}

// recipes lists those that work: each CLI's own, and then its profiles.
func (inv *inventory) recipes() (all []launch.Recipe) {
	for _, name := range slices.Concat(inv.Catalog.Names(), slices.Sorted(maps.Keys(inv.Profiles))) {
		if r, err := inv.recipe(name); err == nil {
			all = append(all, r)
		}
	}
	return all
}

// choices returns what New offers: the CLIs and profiles that are installed, and the folders that were last worked in.
func (inv *inventory) choices(ctx context.Context) (c session.Choices) {
	offered := slices.DeleteFunc(inv.recipes(), func(r launch.Recipe) bool { return !installed(r) })
	for _, r := range offered {
		c.Starters = append(c.Starters, r.Starter())
	}
	for _, w := range inv.Workspaces {
		c.Dirs = append(c.Dirs, w.Name)
	}
	maxDirs := len(c.Dirs) + maxRecent
	offer := func(dir string) {
		if len(c.Dirs) < maxDirs && !slices.Contains(c.Dirs, dir) && CheckFolder(dir) == nil {
			c.Dirs = append(c.Dirs, dir)
		}
	}
	for _, run := range inv.runs {
		offer(run.Dir)
	}
	if len(c.Dirs) < maxDirs { // AgentDeck may be new here, and the CLIs are not
		for _, p := range inv.latest(ctx, offered) {
			offer(p.Dir)
		}
	}
	if c.Dirs == nil {
		c.Dirs = []string{inv.login["HOME"]}
	}
	return c
}

// latest lists the recipes' recent conversations, newest first.
func (inv *inventory) latest(ctx context.Context, recipes []launch.Recipe) (all []session.Past) {
	for _, r := range recipes {
		if r.Profile == "" {
			past, _ := inv.history(ctx, r, r.Home(), "", maxRecent) // Resume reports what cannot be read
			all = append(all, past...)
		}
	}
	slices.SortStableFunc(all, newestFirst)
	return all
}

func newestFirst(a, b session.Past) int { return b.At.Compare(a.At) }
