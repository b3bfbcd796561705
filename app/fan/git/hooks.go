package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Setting is one entry of git's config.
type Setting struct{ Key, Value string }

// hookEvents are those that reading a repository, or the commands of this package, can raise.
var hookEvents = []string{"post-checkout", "post-index-change", "post-merge", "pre-auto-gc", "reference-transaction"}

// NoHooks returns the settings with which git runs no hook in the repository that dir is in.
//
// From git 2.54 the config can define hooks too, which core.hooksPath does not reach. Each is turned off by its
// name. Later versions can also turn off an event, which covers the hooks that only some worktrees' config includes.
func NoHooks(ctx context.Context, dir string) []Setting {
	settings := []Setting{{Key: "core.hooksPath", Value: os.DevNull}}
	names := slices.Clone(hookEvents)
	keys, _ := runner{dir: dir}.list(ctx, "config", "--null", "--name-only", "--get-regexp", `^hook\..*\.event$`) // it fails if there is none
	for _, key := range keys {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(key, "hook."), ".event"))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		settings = append(settings, Setting{Key: "hook." + name + ".enabled", Value: "false"})
	}
	return settings
}

// ConfigVariables returns the variables that give git the settings. count is the present value of GIT_CONFIG_COUNT, whose settings stay.
func ConfigVariables(count string, settings []Setting) map[string]string {
	n, _ := strconv.Atoi(count) // it is usually unset
	variables := map[string]string{}
	for _, setting := range settings {
		variables[fmt.Sprint("GIT_CONFIG_KEY_", n)] = setting.Key
		variables[fmt.Sprint("GIT_CONFIG_VALUE_", n)] = setting.Value
		n++
	}
	variables["GIT_CONFIG_COUNT"] = strconv.Itoa(n)
	return variables
}

// withoutHooks returns a runner that runs no hook. The settings go in variables, since -c cannot spell every hook's name.
func (r runner) withoutHooks(ctx context.Context) runner {
	for name, value := range ConfigVariables(os.Getenv("GIT_CONFIG_COUNT"), NoHooks(ctx, r.dir)) {
		r = r.with(name + "=" + value)
	}
	return r
}
