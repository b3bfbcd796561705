package provider

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/tail"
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

// How much [Ends] reads.
const (
	// reach is how far it reads at each end of a file.
	reach = 256 << 10
	// mostCounted is how much of a line at the start counts toward the reach, so that a pasted image does not use that up.
	mostCounted = reach / 16
	// longestLine is more than a model takes in one request. A longer line is passed over.
	longestLine = 64 << 20
)

// Ends yields the whole lines near a file's start, however long, and then those near its end. Unreadable is empty.
func Ends(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, err := tail.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return
		}
		r := bufio.NewReader(file)
		var offset int64
		for counted := 0; ; {
			if end := info.Size() - reach; counted > reach && offset < end {
				r.Reset(io.NewSectionReader(file, end, reach))
				_, _, _ = readLine(r) // it is cut, and a failure comes again below
				offset = end
			}
			line, size, err := readLine(r)
			if err != nil || line != nil && !yield(line) {
				return
			}
			offset += size
			counted += int(min(size, mostCounted))
		}
	}
}

// readLine returns the next whole line and its size. The line is nil if it is over [longestLine].
func readLine(r *bufio.Reader) (line []byte, size int64, _ error) {
	for {
		chunk, err := r.ReadSlice('\n')
		size += int64(len(chunk))
		if size > longestLine {
			line = nil
		} else {
			line = append(line, chunk...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
}
