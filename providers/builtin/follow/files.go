package follow

import (
	"os"
	"path/filepath"
	"time"

	"agentdeck/providers/provider"
)

// Log is the main file of a conversation that has a folder of its own.
type Log struct {
	// ID is that folder's name.
	ID, Path string
	provider.FileState
}

// Logs lists the conversations below a folder, which need not exist. name returns a log's path below its own folder.
func Logs(folder string, name func(id string) string) []Log {
	entries, _ := os.ReadDir(folder) // no folder, no conversations
	var logs []Log
	for _, entry := range entries {
		id := entry.Name()
		path := filepath.Join(folder, id, name(id))
		info, err := os.Stat(path)
		if err == nil {
			logs = append(logs, Log{ID: id, Path: path, FileState: provider.FileState{Size: info.Size(), Modified: info.ModTime()}})
		}
	}
	return logs
}

// FolderName returns the name of the folder that a file is in.
func FolderName(path string) string { return filepath.Base(filepath.Dir(path)) }

// WrittenSince reports whether the log may have been written at or after a time.
func (l Log) WrittenSince(at time.Time) bool {
	const clockSlack = 2 * time.Second // file times are coarse
	return !l.Modified.Before(at.Add(-clockSlack))
}

// Find returns the path of the file or folder with a name in any of the folders below root, or "".
// It is for a CLI that names those after working folders, in a way that cannot be worked out.
func Find(root, name string) string {
	if !filepath.IsLocal(name) || name != filepath.Base(name) {
		return ""
	}
	folders, _ := os.ReadDir(root) // no folder, no conversations
	for _, folder := range folders {
		path := filepath.Join(root, folder.Name(), name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
