// Package launch makes the command lines that start a CLI: for New, for Resume and for a task.
package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/settings"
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
	k := c.Named(name)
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
	_, ok := r.cli.Provider.(provider.Historian)
	return ok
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
		if _, own := r.Env[name]; value != "" || !own {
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
	switch value, ok := strings.CutSuffix(home, filepath.FromSlash(h.Under)); {
	case home == "" || home == r.Home():
	case h.Env == "":
		return fmt.Errorf("%s has no variable that moves its home", r.Provider)
	case home == r.UsualHome():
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

// Opening is one start of a CLI in a terminal.
type Opening struct {
	Mode session.Mode
	// Conversation is the id of a past one to resume, or "".
	Conversation string
	// Dir is the folder to work in, and Files one for what the provider brings.
	Dir, Files string
}

// Ready returns the command line that starts the CLI, and the variables to set over the login shell's.
func (r Recipe) Ready(ctx context.Context, o Opening) (argv []string, env map[string]string, err error) {
	r, err = r.check(ctx, r.rule, o.Mode, o.Dir)
	if err != nil {
		return nil, nil, err
	}
	modes := r.rule.ModesOf(r.Version)
	how := modes.Safe
	if o.Mode == session.Auto {
		how = modes.Auto
	}
	args := how.Args
	switch {
	case o.Conversation == "":
	case r.rule.Resume == nil:
		return nil, nil, fmt.Errorf("%s cannot resume", r.Provider)
	case !conversationID().MatchString(o.Conversation):
		return nil, nil, fmt.Errorf("%q is not the id of a session", o.Conversation)
	default:
		args = slices.Concat(r.rule.Resume, args)
	}
	if l, ok := r.cli.Provider.(provider.Launcher); ok {
		if err := writeFiles(o.Files, l.LaunchFiles()); err != nil {
			return nil, nil, err
		}
	}
	argv = slices.Clone(r.Command)
	for _, arg := range args {
		argv = append(argv, strings.NewReplacer(rules.IDMark, o.Conversation, rules.FilesMark, o.Files).Replace(arg))
	}
	merged, err := r.mergeJSON(how.JSON, o.Files)
	if err != nil {
		return nil, nil, err
	}
	env = maps.Clone(r.Env)
	maps.Copy(env, how.Env)
	maps.Copy(env, merged)
	env[marker.ProfileVariable] = r.Profile
	env[provider.ResumedVariable] = o.Conversation
	return argv, env, nil
}

// check refuses a mode that the CLI lacks or might not keep to, and returns the recipe with its version.
// versions is the rule that says which versions differ, and on which SAFE was proved.
func (r Recipe) check(ctx context.Context, versions *rules.Launch, mode session.Mode, dir string) (Recipe, error) {
	if err := r.checkCommand(); err != nil {
		return r, err
	}
	r, err := r.withVersion(ctx, versions, mode, dir)
	if err != nil {
		return r, err
	}
	if mode == session.Auto {
		if r.rule.ModesOf(r.Version).Auto == nil {
			return r, fmt.Errorf("%s has no AUTO mode", r.Provider)
		}
		return r, nil
	}
	for arg := range strings.FieldsSeq(strings.Join(r.Command, " ")) { // a word may be a shell's script
		if flag, _, _ := strings.Cut(strings.Trim(arg, `"';`), "="); slices.Contains(r.rule.Unasked, flag) {
			return r, fmt.Errorf("%s would not ask, so it is not SAFE; take %s out of its command", r.Starter().Name, flag)
		}
	}
	return r, r.checkProven(versions)
}

// mergeJSON returns variables that each hold the user's own object, with one of objects merged into it.
func (r Recipe) mergeJSON(objects map[string]string, files string) (map[string]string, error) {
	quoted, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	folder := string(quoted[1 : len(quoted)-1])
	merged := map[string]string{}
	for name, object := range objects {
		merged[name], err = settings.Merge(r.Environment()[name], strings.ReplaceAll(object, rules.FilesMark, folder))
		if err != nil {
			return nil, fmt.Errorf("cannot add to the variable %s: %w", name, err)
		}
	}
	return merged, nil
}

// writeFiles puts contents below a folder, by their paths. It leaves alone one that is up to date, which a CLI may be reading.
func writeFiles(folder string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(folder, filepath.FromSlash(name))
		there, _ := os.ReadFile(path) // at first there is none
		if bytes.Equal(there, content) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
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
		if cmdline.IsShell([]string{word}) && cmdline.IsInlineFlag(command[i+1]) {
			script := command[i+2]
			return strings.Contains(script, "$argv") || strings.Contains(script, "$@") && len(command) > i+3 // the first is $0
		}
	}
	return slices.Index(command, "--") != len(command)-1
}

// History lists at most limit past conversations in a home, newest first, whose ids start with prefix.
func (r Recipe) History(ctx context.Context, home, prefix string, limit int) ([]session.Past, error) {
	const maxTitle = 120
	h, ok := r.cli.Provider.(provider.Historian)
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
		p.Headless = p.Headless || provider.IsTaskID(p.ID)
	}
	return slices.DeleteFunc(found, func(p session.Past) bool { return !conversationID().MatchString(p.ID) }), nil
}

// Origin returns the profile that an agent was started with, and the conversation that it was to resume, if any.
func Origin(key session.Key) (profile, resumed string) {
	env := proc.Env(key.PID, marker.ProfileVariable, provider.ResumedVariable)
	return env[marker.ProfileVariable], env[provider.ResumedVariable]
}
