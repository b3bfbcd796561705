package opencode

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// startupWindow is how long after its start a process may still write its first line.
const startupWindow = time.Minute

// peer is a process as the others in its folder see it.
type peer struct {
	started time.Time
	// run is the first that began in its folder after it started. That is its own, unless it is ambiguous.
	run       string
	ambiguous bool
}

// contests reports whether two processes started so close together that their runs cannot be told apart.
func (p peer) contests(other peer) bool {
	return p.run != "" && (p.run == other.run || other.ambiguous && p.started.Sub(other.started).Abs() < startupWindow)
}

// runLog reads the log that all processes share. It tells them apart by a random id, the run, and gives no pid.
type runLog struct {
	peer
	path   string
	offset int64
	seen   os.FileInfo

	// ours and theirs are the sessions whose latest turn was this run's, or another's, oldest first.
	ours, theirs []string
	asked        time.Time
}

// logLine matches the start of the lines that matter. What follows may be conversation text.
var logLine = lazy.Regexp(`^timestamp=(\S+) level=\w+ run=(\w+) message=` +
	`(?:"creating instance" directory=(.+)|(?:created id|loop session\.id)=(\w+) |(asking) id=per_)`)

// read takes in the new lines, for a process that works in dir. A log that cannot be read says nothing.
func (l *runLog) read(dir string) {
	file, err := tail.Open(l.path)
	if err != nil {
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return
	}
	if l.seen == nil || !os.SameFile(l.seen, info) || info.Size() < l.offset {
		l.offset = offsetAt(file, info.Size(), l.started.Add(-startupWindow))
	}
	l.seen = info
	lines := bufio.NewReader(io.NewSectionReader(file, l.offset, info.Size()-l.offset))
	midLine := false
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
		m := logLine().FindSubmatch(line)
		if m != nil && !midLine {
			l.note(m, dir)
		}
		l.offset += int64(len(line))
		midLine = err != nil
	}
}

// offsetAt returns an offset shortly before the first line of a given time. Lines are only roughly in order.
func offsetAt(file io.ReaderAt, size int64, since time.Time) int64 {
	const block = 64 << 10
	buffer := make([]byte, block)
	first := sort.Search(int(size/block), func(i int) bool {
		n, _ := file.ReadAt(buffer, int64(i)*block) // a short read has fewer lines
		_, line, _ := bytes.Cut(buffer[:n], []byte("\ntimestamp="))
		stamp, _, _ := bytes.Cut(line, []byte(" "))
		at, err := time.Parse(time.RFC3339, string(stamp))
		return err != nil || !at.Before(since)
	})
	return int64(max(first-1, 0)) * block
}

func (l *runLog) note(m [][]byte, dir string) {
	at, _ := time.Parse(time.RFC3339, string(m[1])) // one with no time is too old
	run := string(m[2])
	folder := strings.TrimSpace(string(m[3]))
	id := string(m[4])
	if unquoted, err := strconv.Unquote(folder); err == nil {
		folder = unquoted
	}
	if at.Before(l.started) {
		return
	}
	switch {
	case folder != "":
		if l.run == "" && folder == dir && at.Sub(l.started) < startupWindow {
			l.run = run
		}
	case id != "":
		same := func(other string) bool { return other == id }
		l.ours = slices.DeleteFunc(l.ours, same)
		l.theirs = slices.DeleteFunc(l.theirs, same)
		if run == l.run {
			l.ours = provider.AppendRecent(l.ours, id)
		} else if l.run != "" {
			l.theirs = provider.AppendRecent(l.theirs, id)
		}
	case run == l.run:
		l.asked = at
	}
}
