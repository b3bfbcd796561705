package kimi

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"agentdeck/core/message"
	"agentdeck/providers/tail"
)

// askingMode is the permission mode in which it asks before each command and edit.
const askingMode = "manual"

// CheckSafe implements [provider.SafeChecker]. A conversation keeps its own mode, and a new one gets that of the settings.
func (cli) CheckSafe(ctx context.Context, home, conversation string) error {
	if err := checkSettings(filepath.Join(home, "config.toml")); err != nil {
		return err
	}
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
		if log.mode != "" && log.mode != askingMode {
			return message.New("conversation_not_safe", "that session would go on in its {mode} mode, so it is not SAFE; resume it in AUTO, and change that with /permission", log.mode)
		}
	}
	return nil
}

func checkSettings(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var settings struct {
		Mode string `toml:"default_permission_mode"`
		// CamelMode is a spelling that the CLI takes too.
		CamelMode string `toml:"defaultPermissionMode"`
	}
	if toml.Unmarshal(data, &settings) != nil { // the error would quote a file that holds keys
		return message.New("settings_unread", "{path} cannot be read, so SAFE cannot be promised", path)
	}
	for _, mode := range []string{settings.Mode, settings.CamelMode} {
		if mode != "" && mode != askingMode {
			return message.New("settings_not_safe", "{setting} in {path} lets it act without asking, so it is not SAFE; remove that setting, or use AUTO", "default_permission_mode", path)
		}
	}
	return nil
}
