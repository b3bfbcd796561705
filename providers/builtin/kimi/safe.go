package kimi

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"agentdeck/core/message"
	"agentdeck/providers/gitbranch"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// askingMode is the permission mode in which it asks before each command.
const askingMode = "manual"

// settings is what config.toml says of asking.
type settings struct {
	Mode string `toml:"default_permission_mode"`
	// CamelMode is a spelling that the CLI takes too.
	CamelMode string `toml:"defaultPermissionMode"`
	Tools     struct {
		Disabled []string `toml:"disabled"`
	} `toml:"tools"`
}

// CheckSafe implements [provider.SafeChecker].
func (cli) CheckSafe(ctx context.Context, a provider.Agent, conversation string) error {
	path := filepath.Join(a.Home, "config.toml")
	s, err := readSettings(path)
	if err != nil {
		return err
	}
	if !asks(s.Mode) || !asks(s.CamelMode) {
		return provider.SettingNotSafe("default_permission_mode", path)
	}
	editsByCommand := slices.Contains(s.Tools.Disabled, "Write") && slices.Contains(s.Tools.Disabled, "Edit")
	if !editsByCommand && inRepository(a.Dir) {
		return message.New("edits_not_safe", "in a git repository it edits without asking, so it is not SAFE; add {setting} to {path}, or use AUTO", `tools.disabled = ["Write", "Edit"]`, path)
	}
	return checkConversation(ctx, a.Home, conversation)
}

func asks(mode string) bool { return mode == "" || mode == askingMode }

func readSettings(path string) (s settings, _ error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	if toml.Unmarshal(data, &s) != nil { // the error would quote a file that holds keys
		return s, provider.SettingsUnread(path)
	}
	return s, nil
}

// inRepository looks for .git as the CLI does: upwards from the folder's real path.
func inRepository(dir string) bool {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	return gitbranch.Root(dir) != ""
}

// checkConversation refuses one to resume that was left in another mode, which it keeps.
func checkConversation(ctx context.Context, home, conversation string) error {
	if conversation == "" {
		return nil
	}
	logs, _ := fs.Glob(os.DirFS(home), "sessions/*/"+conversation+"/"+mainLog) // an id has no wildcards
	for _, name := range logs {
		var log wire
		file := tail.File{Path: filepath.Join(home, name)}
		if err := file.Read(ctx, &log); err != nil {
			return err
		}
		if !asks(log.mode) {
			return message.New("conversation_not_safe", "that session would go on in its {mode} mode, so it is not SAFE; resume it in AUTO, and change that with /permission", log.mode)
		}
	}
	return nil
}
