package task

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/app/config"
	"agentdeck/app/fan/git"
	"agentdeck/app/workspace"
	"agentdeck/core/lazy"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/launch"
)

// localeEntry matches all that a task takes from an agent's environment. Not even a key
// or an address is taken: the account or the server behind one can send a CLI hooks to run.
var localeEntry = lazy.Regexp(`^(LANG|LANGUAGE|LC_[A-Z]+)=[\w@:-]+(\.[\w@-]+)?$|^TZ=[\w+-]+(/[\w+-]+)*$`)

// searchPaths are the variables that list where programs, libraries and modules are looked for.
var searchPaths = []string{
	"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH",
	"NODE_PATH", "PYTHONPATH", "PERL5LIB", "RUBYLIB",
}

// recipeFor returns the recipe of a task. The person's runs in the person's environment. An agent's runs
// outside that agent's sandbox, so it has the login shell's, and nothing in it leads to a program in the task's folder.
func recipeFor(ctx context.Context, by session.Caller, s protocol.TaskSpec, settings *config.Settings) (launch.Recipe, error) {
	if by.Person {
		return workspace.Recipe(settings, s.Provider, workspace.Variables(s.Env))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return launch.Recipe{}, err
	}
	env, _ := workspace.LoginEnv(ctx, home) // our own variables are the person's too
	for _, entry := range s.Env {
		if localeEntry().MatchString(entry) {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
	}
	recipe, err := workspace.Recipe(settings, s.Provider, env)
	if err != nil {
		return recipe, err
	}
	env = recipe.Environment()
	for _, name := range searchPaths {
		recipe.Env[name] = absoluteOnly(env[name])
	}
	recipe.Env["NoDefaultCurrentDirectoryInExePath"] = "1" // or Windows looks there first
	for _, name := range git.Redirections() {
		recipe.Env[name] = ""
	}
	recipe.Env[noLazyFetch] = "1"
	maps.Copy(recipe.Env, git.ConfigVariables(env["GIT_CONFIG_COUNT"], gitOverrides(ctx, s.Dir)))
	return recipe, nil
}

// absoluteOnly drops the entries of a search path that would start from the task's folder.
func absoluteOnly(path string) string {
	folders := slices.DeleteFunc(filepath.SplitList(path), func(folder string) bool { return !filepath.IsAbs(folder) })
	return strings.Join(folders, string(filepath.ListSeparator))
}
