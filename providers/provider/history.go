package provider

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// ResumedVariable holds the id of the conversation that AgentDeck started an agent on.
const ResumedVariable = "AGENTDECK_RESUMED"

// Launcher is a provider that brings files to a launch.
type Launcher interface {
	// LaunchFiles returns what its launch rule names below {files}: contents by path, with slashes.
	LaunchFiles() map[string][]byte
}

// SafeChecker is a provider whose CLI has no flag that makes it ask, so that its settings must be checked.
type SafeChecker interface {
	// CheckSafe returns why the CLI would not ask. Of the agent, only Home, Dir and Env are set.
	// The conversation is the one to resume, or "".
	CheckSafe(ctx context.Context, a Agent, conversation string) error
}

// SettingNotSafe is the refusal of SAFE for a setting that keeps a CLI from asking.
func SettingNotSafe(setting, path string) error {
	return message.New("settings_not_safe", "no flag overrules {setting} in {path}, so it is not SAFE; take that out, or use AUTO", setting, path)
}

// SettingsUnread is the refusal of SAFE for settings that cannot be checked.
func SettingsUnread(path string) error {
	return message.New("settings_unread", "{path} cannot be read, so SAFE cannot be promised", path)
}

// Historian is a provider that can list its past conversations.
type Historian interface {
	// History lists those in the agent's home, newest first, without subagents'.
	// Of the agent, only Home and Env are set. A home that does not exist has none.
	History(ctx context.Context, a Agent, q Query) ([]session.Past, error)
}

// Query asks for at most Limit conversations, whose ids start with Prefix.
type Query struct {
	Prefix string
	Limit  int
}

// Archive is a history that has a file for each conversation.
type Archive struct {
	// Pattern matches those files below Root.
	Root, Pattern string
	// ID returns what a file's path gives of its id: all of it, or the start.
	ID func(path string) string
	// Read returns a file's conversation, which is left out if it has no id or no folder.
	Read func(path string) session.Past
}

// Search opens only the newest files that it needs, since there may be tens of thousands.
func (a Archive) Search(ctx context.Context, q Query) ([]session.Past, error) {
	files, err := a.list(q.Prefix)
	if err != nil {
		return nil, err
	}
	var found []session.Past
	for _, f := range files {
		if len(found) == q.Limit || ctx.Err() != nil {
			return found, ctx.Err()
		}
		past := a.Read(f.path)
		if past.ID == "" || past.Dir == "" || !strings.HasPrefix(past.ID, q.Prefix) {
			continue
		}
		past.At = f.written
		found = append(found, past)
	}
	return found, nil
}

type archivedFile struct {
	path    string
	written time.Time
}

// list returns the files whose ids may start with prefix, newest first.
func (a Archive) list(prefix string) ([]archivedFile, error) {
	names, err := fs.Glob(os.DirFS(a.Root), a.Pattern)
	if err != nil {
		return nil, err
	}
	var files []archivedFile
	for _, name := range names {
		path := filepath.Join(a.Root, name)
		id := a.ID(path)
		if !strings.HasPrefix(id, prefix) && !strings.HasPrefix(prefix, id) {
			continue
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			files = append(files, archivedFile{path: path, written: info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b archivedFile) int { return b.written.Compare(a.written) })
	return files, nil
}
