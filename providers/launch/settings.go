package launch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// checkSettings refuses SAFE for a CLI that would not ask, where no flag can change that.
func (r Recipe) checkSettings(ctx context.Context, o Opening) error {
	if o.Mode == session.Auto {
		return nil
	}
	for _, path := range r.settingsFiles(o.Dir) {
		if err := checkAsks(path, r.rule.Settings); err != nil {
			return err
		}
	}
	checker, ok := r.cli.Provider.(provider.SafeChecker)
	if !ok {
		return nil
	}
	return checker.CheckSafe(ctx, provider.Agent{Home: r.Home(), Dir: o.Dir, Env: r.Environment()}, o.Conversation)
}

// settingsFiles returns the files that the rule names: those of the user, and those of a folder and the folders above it.
func (r Recipe) settingsFiles(dir string) []string {
	s := r.rule.Settings
	if s == nil {
		return nil
	}
	paths := provider.Job{Dir: dir, Env: r.Environment()}.FolderFiles(s.FolderFiles...)
	for _, name := range s.Files {
		paths = append(paths, filepath.Join(r.Home(), name))
	}
	return paths
}

// checkAsks refuses a file that gives one of the keys a value with which the CLI is not known to ask.
func checkAsks(path string, s *rules.Settings) error {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	file := provider.ReadJSON(path)
	if !file.Exists() {
		return provider.SettingsUnread(path)
	}
	for key, asking := range s.Asks {
		value := file.Get(key)
		if value.Exists() && !slices.Contains(asking, value.String()) {
			return provider.SettingNotSafe(key, path)
		}
	}
	return nil
}
