package providers

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/rules"
)

// profileVariable tells a later run of AgentDeck which profile started an agent.
const profileVariable = "AGENTDECK_PROFILE"

// Recipe is one way to start a CLI: its own, or a profile's.
type Recipe struct {
	Provider, Profile string
	// Command is the program and its first arguments.
	Command []string
	// Env is set over Login, the login shell's variables. An empty value unsets.
	Env, Login map[string]string

	cli  *cli
	rule *LaunchRule
}

// Variables names those of the login shell's variables that a [Recipe] needs.
func (c *Catalog) Variables() []string {
	names := []string{"HOME", "PATH"}
	for _, k := range c.clis {
		if names = append(names, k.Process.Env...); k.Home.Env != "" {
			names = append(names, k.Home.Env)
		}
	}
	return names
}

// Recipe returns a CLI's own recipe.
func (c *Catalog) Recipe(name string, login map[string]string) (Recipe, error) {
	k := c.named(name)
	r := Recipe{Provider: name, Env: map[string]string{}, Login: login, cli: k, rule: cmp.Or(c.Launches[name], k.Launch)}
	if r.rule == nil {
		return r, cmp.Or(c.Check(name), fmt.Errorf("%s has no approved launch rule, so it cannot be started", name))
	}
	r.Command = r.rule.Command
	return r, nil
}

// Starter returns how the recipe is offered.
func (r Recipe) Starter() session.Starter {
	return session.Starter{Name: cmp.Or(r.Profile, r.Provider), Label: r.cli.Label, Resumes: r.HasHistory() && r.rule.Resume != nil && r.Profile == ""}
}

// HasHistory reports whether the CLI's past conversations can be listed.
func (r Recipe) HasHistory() bool {
	_, ok := r.cli.provider.(provider.Historian)
	return ok
}

// Environment returns the variables that the CLI would have, of those that are known.
func (r Recipe) Environment() map[string]string {
	env := map[string]string{}
	maps.Copy(env, r.Login)
	maps.Copy(env, r.Env)
	return env
}

// Home returns the CLI's own folder, as the recipe has it.
func (r Recipe) Home() string {
	env := r.Environment()
	return r.cli.Home.Resolve(env, env["HOME"], env["HOME"])
}

// MoveHome makes home the CLI's own folder. Its variable is set only where it must be, since that moves other files too.
func (r Recipe) MoveHome(home string) error {
	h := r.cli.Home
	switch value, ok := strings.CutSuffix(home, filepath.FromSlash(h.Under)); {
	case home == "" || home == r.Home():
	case h.Env == "":
		return fmt.Errorf("%s has no variable that moves its home", r.Provider)
	case home == h.Resolve(nil, "", r.Environment()["HOME"]):
		r.Env[h.Env] = ""
	case !ok:
		return fmt.Errorf("a home of %s must end in %s, and %s does not", r.Provider, h.Under, home)
	default:
		r.Env[h.Env] = filepath.Clean(value)
	}
	return nil
}

// conversationID keeps an id, which comes from a file, from passing for a flag.
var conversationID = lazy.Regexp(`^\w[\w.-]{0,127}$`)

// Ready returns the command line and the variables that start the CLI in a mode,
// on a past conversation if one is given. files is a folder for what the provider brings.
func (r Recipe) Ready(mode session.Mode, conversation, files string) (argv []string, env map[string]string, err error) {
	how, err := r.mode(mode)
	if err != nil {
		return nil, nil, err
	}
	if err := r.checkCommand(); err != nil {
		return nil, nil, err
	}
	args := how.Args
	switch {
	case conversation == "":
	case r.rule.Resume == nil:
		return nil, nil, fmt.Errorf("%s cannot resume", r.Provider)
	case !conversationID().MatchString(conversation):
		return nil, nil, fmt.Errorf("%q is not the id of a session", conversation)
	default:
		args = slices.Concat(r.rule.Resume, args)
	}
	if l, ok := r.cli.provider.(provider.Launcher); ok {
		if err := cmp.Or(os.MkdirAll(files, 0o700), l.Prepare(files)); err != nil {
			return nil, nil, err
		}
	}
	argv = slices.Clone(r.Command)
	for _, arg := range args {
		argv = append(argv, strings.NewReplacer(rules.IDMark, conversation, rules.FilesMark, files).Replace(arg))
	}
	env = maps.Clone(r.Env)
	maps.Copy(env, how.Env)
	env[profileVariable], env[provider.ResumedVariable] = r.Profile, conversation
	return argv, env, nil
}

func (r Recipe) mode(mode session.Mode) (*rules.Mode, error) {
	if mode == session.Auto {
		if r.rule.Auto == nil {
			return nil, fmt.Errorf("%s has no AUTO mode", r.Provider)
		}
		return r.rule.Auto, nil
	}
	for arg := range strings.FieldsSeq(strings.Join(r.Command, " ")) { // a word may be a shell's script
		if flag, _, _ := strings.Cut(strings.Trim(arg, `"';`), "="); slices.Contains(r.rule.Unasked, flag) {
			return nil, fmt.Errorf("%s would not ask, so it is not SAFE; take %s out of its command", r.Starter().Name, flag)
		}
	}
	return r.rule.Safe, nil
}

func (r Recipe) checkCommand() error {
	if !passesArguments(r.Command) {
		return fmt.Errorf(`the command of %s would lose the arguments that set its mode; end it with no --, and a shell's script with "$@" and one more word`, r.Starter().Name)
	}
	return nil
}

// passesArguments reports whether words added to the command reach the CLI as its flags, as far as can be seen.
func passesArguments(command []string) bool {
	for i, word := range command[:max(0, len(command)-2)] {
		if shell().MatchString(filepath.Base(word)) && inlineFlag().MatchString(command[i+1]) {
			script := command[i+2]
			return strings.Contains(script, "$argv") || strings.Contains(script, "$@") && len(command) > i+3 // the first is $0
		}
	}
	return slices.Index(command, "--") != len(command)-1
}

// History lists at most limit past conversations in a home, newest first, whose ids start with prefix.
func (r Recipe) History(ctx context.Context, home, prefix string, limit int) ([]session.Past, error) {
	const maxTitle = 120
	h, ok := r.cli.provider.(provider.Historian)
	if !ok {
		return nil, nil
	}
	var found []session.Past
	err := provider.Recover(func() (err error) {
		found, err = h.History(ctx, provider.Agent{Home: home, Env: r.Environment()}, provider.Query{Prefix: prefix, Limit: limit})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the history of %s in %s: %w", r.Provider, home, err)
	}
	for i := range found {
		p := &found[i]
		p.Provider, p.Home, p.Title = r.Provider, home, session.Printable(p.Title, maxTitle)
	}
	return slices.DeleteFunc(found, func(p session.Past) bool { return !conversationID().MatchString(p.ID) }), nil
}
