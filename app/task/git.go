package task

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/app/fan/git"
)

// gitPrograms matches the keys with which git's config names a program for status, diff or log to run.
const gitPrograms = `^(filter\..*\.(clean|smudge|process)|diff\.(external|.*\.(textconv|command))|gpg\..*program)$`

// gitOverrides returns the settings that keep the config of a repository, or of a submodule, from running a program.
// Every CLI runs git as it starts.
func gitOverrides(ctx context.Context, dir string) []git.Setting {
	overrides := []git.Setting{{Key: "core.fsmonitor", Value: "false"}}
	for _, repository := range withSubmodules(ctx, dir) {
		for _, off := range slices.Concat(git.NoHooks(ctx, repository), noPrograms(ctx, repository)) {
			if !slices.Contains(overrides, off) {
				overrides = append(overrides, off)
			}
		}
	}
	return overrides
}

// noPrograms returns a setting against each of the [gitPrograms] in one repository's own config.
func noPrograms(ctx context.Context, dir string) (settings []git.Setting) {
	fields := gitList(ctx, dir, "config", "--null", "--show-scope", "--name-only", "--get-regexp", gitPrograms)
	for i := 0; i+1 < len(fields); i += 2 {
		if scope := fields[i]; scope == "local" || scope == "worktree" {
			settings = append(settings, git.Setting{Key: fields[i+1], Value: "false"})
		}
	}
	return settings
}

// withSubmodules returns dir, and the folder of each submodule of its repository, at any depth.
// Git goes by the index, so one that .gitmodules leaves out counts too.
func withSubmodules(ctx context.Context, dir string) []string {
	const submoduleMode = "160000 "
	folders := []string{dir}
	for i := 0; i < len(folders); i++ {
		for _, entry := range gitList(ctx, folders[i], "ls-files", "--stage", "-z", ":/") {
			if !strings.HasPrefix(entry, submoduleMode) {
				continue
			}
			_, path, _ := strings.Cut(entry, "\t")
			folder, err := filepath.EvalSymlinks(folders[i] + string(filepath.Separator) + path) // Join would undo a .. before the links
			if err == nil && hasRepository(folder) && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func hasRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// gitList returns the items that a command ends with NUL. It runs no program of the repository's.
func gitList(ctx context.Context, dir string, args ...string) []string {
	cmd := git.Command(ctx, dir, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Env = append(cmd.Env, noLazyFetch+"=1", "GIT_LITERAL_PATHSPECS=0")
	out, _ := cmd.Output() // it fails if there is none
	return strings.Split(string(out), "\x00")
}

// noLazyFetch keeps a partial clone from fetching what it lacks, with the program that its config names.
const noLazyFetch = "GIT_NO_LAZY_FETCH"
