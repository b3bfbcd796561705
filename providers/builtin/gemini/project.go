package gemini

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// project is the folder where Gemini keeps the chats of one working folder.
type project string

func registry(home string) string { return filepath.Join(home, "projects.json") }

// findProject returns "" until Gemini has registered dir.
func findProject(home, dir string) project {
	data, _ := tail.ReadFile(registry(home)) // missing is empty
	for path, slug := range gjson.GetBytes(data, "projects").ForEach {
		if path.Str == dir || runtime.GOOS == "windows" && strings.EqualFold(path.Str, dir) {
			return project(filepath.Join(home, "tmp", slug.Str))
		}
	}
	return ""
}

func (p project) chats() string { return filepath.Join(string(p), "chats") }

// inputs logs each line that is entered, in any of the project's processes.
func (p project) inputs() string { return filepath.Join(string(p), "logs.json") }

// chat is a transcript's file.
type chat struct {
	path string
	// short is the start of the session's id.
	short string
	// It was created or resumed between from and to.
	from, to time.Time
	modified time.Time
}

var chatName = lazy.Regexp(`^session-(\d{4}-\d\d-\d\dT\d\d-\d\d)-(?:\d+-)?([\w-]{1,8})\.jsonl$`)

// list returns the chats written to since a time, each with the minute of its creation.
func (p project) list(since time.Time) []chat {
	entries, _ := os.ReadDir(p.chats()) // missing is empty
	var chats []chat
	for _, entry := range entries {
		m := chatName().FindStringSubmatch(entry.Name())
		info, err := entry.Info()
		if m == nil || err != nil || info.ModTime().Before(since.Add(-clockSlack)) {
			continue
		}
		minute, _ := time.Parse("2006-01-02T15-04", m[1])
		chats = append(chats, chat{
			path:     filepath.Join(p.chats(), entry.Name()),
			short:    m[2],
			from:     minute,
			to:       minute.Add(time.Minute),
			modified: info.ModTime(),
		})
	}
	return chats
}

// created returns the chats created since a time.
func (p project) created(since time.Time) []chat {
	var chats []chat
	for _, c := range p.list(since) {
		header := readPart(c.path, 0, 512)
		// Another Gemini's start deletes an unused chat, which then comes back without its header.
		start := gjson.GetBytes(header, "startTime").Time()
		if !start.IsZero() {
			c.from = start
			c.to = start
		}
		if !c.to.Before(since) && !provider.IsTaskID(gjson.GetBytes(header, "sessionId").Str) {
			chats = append(chats, c)
		}
	}
	return chats
}

// resumed returns the older chats that were taken up since a time.
func (p project) resumed(ctx context.Context, since time.Time) []chat {
	var chats []chat
	for _, c := range p.list(since) {
		if c.from.After(since) {
			continue
		}
		marks := resumption{since: since}
		file := tail.File{Path: c.path}
		if err := file.Read(ctx, &marks); err != nil {
			continue
		}
		if marks.pending {
			marks.at = cmp.Or(marks.at, c.modified)
		}
		if !marks.at.IsZero() {
			c.from = marks.at
			c.to = marks.at
			chats = append(chats, c)
		}
	}
	return chats
}

// resumption finds when a chat was first resumed after a time. The mark has no
// time of its own, so the next record lends one.
type resumption struct {
	since, at time.Time
	pending   bool
}

// Record implements [tail.Log].
func (r *resumption) Record(line []byte) bool {
	if !r.at.IsZero() {
		return true
	}
	switch {
	case bytes.HasPrefix(line, []byte(`{"$set":{"sessionId"`)):
		r.pending = true
	case r.pending:
		at := cmp.Or(field(line, "$set.lastUpdated").Time(), field(line, "timestamp").Time())
		r.pending = at.IsZero()
		if at.After(r.since) {
			r.at = at
		}
	}
	return true
}

// Reset implements [tail.Log].
func (r *resumption) Reset() { *r = resumption{since: r.since} }

// readPart returns up to size bytes of a file, from its end if offset is negative. Unreadable is empty.
func readPart(path string, offset, size int64) []byte {
	file, err := tail.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && offset < 0 {
		offset = max(0, info.Size()+offset)
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, offset, size))
	return data
}
