// Package launch makes the command lines that start a CLI: for New, for Resume and for a task.
package launch

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/rules"
)

// Recipe is one way to start a CLI: its own, or a profile's.
type Recipe struct {
	Provider, Profile string
	// Command is the program and its first arguments.
	Command []string
	// Env is set over Login, the login shell's variables. An empty value unsets.
	Env, Login map[string]string
	// Version is the program's. Unless it is set, the program is asked where that matters.
	Version string

	cli  *catalog.CLI
	rule *rules.Launch
}

// NewRecipe returns a CLI's own recipe.
func NewRecipe(c *catalog.Catalog, name string, login map[string]string) (Recipe, error) {
	cli := c.Named(name)
	r := Recipe{Provider: name, Env: map[string]string{}, Login: login, cli: cli, rule: cmp.Or(c.Launches[name], cli.Launch)}
	if r.rule == nil {
		if err := c.Check(name); err != nil {
			return r, err
		}
		return r, message.New("no_launch_rule", "{provider} has no approved launch rule, so it cannot be started", name)
	}
	r.Command = r.rule.Command
	return r, nil
}

// Starter returns how the recipe is offered.
func (r Recipe) Starter() session.Starter {
	resumes := r.HasHistory() && r.rule.Resume != nil && r.Profile == ""
	return session.Starter{Name: cmp.Or(r.Profile, r.Provider), Label: r.cli.Label, Profile: r.Profile != "", Resumes: resumes}
}

// Environment returns the variables that the CLI would have, of those that are known.
func (r Recipe) Environment() map[string]string {
	env := map[string]string{}
	maps.Copy(env, r.Login)
	maps.Copy(env, r.Env)
	return env
}

// Environ returns the CLI's whole environment, as NAME=value.
func (r Recipe) Environ() []string {
	var entries []string
	for name, value := range r.Environment() {
		_, own := r.Env[name]
		if value != "" || !own {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

// Home returns the CLI's own folder, as the recipe has it.
func (r Recipe) Home() string {
	env := r.Environment()
	return r.cli.Home.Resolve(env, env["HOME"], env["HOME"])
}

// UsualHome returns the CLI's own folder where no variable moves it.
func (r Recipe) UsualHome() string { return r.cli.Home.Resolve(nil, "", r.Environment()["HOME"]) }

// MoveHome makes home the CLI's own folder. Its variable is set only where it must be, since that moves other files too.
func (r Recipe) MoveHome(home string) error {
	h := r.cli.Home
	value, ok := strings.CutSuffix(home, filepath.FromSlash(h.Under))
	switch {
	case home == "" || home == r.Home():
	case h.Env == "":
		return message.New("home_cannot_move", "{provider} has no variable that moves its home", r.Provider)
	case home == r.UsualHome():
		r.Env[h.Env] = ""
	case !ok:
		return message.New("bad_home", "a home of {provider} must end in {ending}, and {home} does not", r.Provider, h.Under, home)
	default:
		r.Env[h.Env] = filepath.Clean(value)
	}
	return nil
}
