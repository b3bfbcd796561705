package provider

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/internal/tail"
)

// ResumedVariable holds the id of the conversation that AgentDeck started an agent on.
const ResumedVariable = "AGENTDECK_RESUMED"

// Launcher is a provider that brings files to a launch.
type Launcher interface {
	// LaunchFiles returns what its launch rule names below {files}: contents by path, with slashes.
	LaunchFiles() map[string][]byte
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
func (a Archive) Search(ctx context.Context, q Query) (found []session.Past, _ error) {
	type file struct {
		path    string
		written time.Time
	}
	var files []file
	names, err := fs.Glob(os.DirFS(a.Root), a.Pattern)
	for _, name := range names {
		path := filepath.Join(a.Root, name)
		if id := a.ID(path); !strings.HasPrefix(id, q.Prefix) && !strings.HasPrefix(q.Prefix, id) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, file{path, info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return b.written.Compare(a.written) })
	for _, f := range files {
		if len(found) == q.Limit || ctx.Err() != nil {
			return found, ctx.Err()
		}
		if p := a.Read(f.path); p.ID != "" && p.Dir != "" && strings.HasPrefix(p.ID, q.Prefix) {
			p.At = f.written
			found = append(found, p)
		}
	}
	return found, err
}

// Ends yields the whole lines near a file's start, and then those near its end. Unreadable is empty.
func Ends(path string) iter.Seq[[]byte] {
	const reach = 256 << 10
	file, err := tail.Open(path)
	if err != nil {
		return bytes.Lines(nil)
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	read := func(from, n int64) []byte {
		data := make([]byte, n)
		got, _ := file.ReadAt(data, from)
		return data[:bytes.LastIndexByte(data[:got], '\n')+1]
	}
	if size <= 2*reach {
		return bytes.Lines(read(0, size))
	}
	_, end, _ := bytes.Cut(read(size-reach, reach), []byte("\n"))
	return bytes.Lines(append(read(0, reach), end...))
}
