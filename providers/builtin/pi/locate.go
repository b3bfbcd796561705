package pi

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

const (
	// startupWindow is how long after its start a process may still open its first conversation.
	startupWindow = 30 * time.Second
	// clockSlack allows for a process's start time being less exact than a record's.
	clockSlack = 50 * time.Millisecond
)

// peer is a process as the others in its folder see it.
type peer struct {
	started time.Time
	// opened is a time by which it had its first conversation, if one is known.
	opened time.Time
	path   string
	// busy is set in a turn, when it cannot move to another conversation, and exact if its extension names each.
	busy, exact bool
	// excluded names the transcripts that grew while it was silent.
	excluded provider.Exclusions
}

// starting reports whether f may be the conversation that the process began with.
func (p peer) starting(f file) bool {
	age := f.created.Sub(p.started)
	return !p.exact && age > -clockSlack && age < startupWindow && (p.opened.IsZero() || !p.opened.Before(f.created))
}

// file is a transcript. It appears at the first prompt, but is named for when its conversation was opened.
type file struct {
	path             string
	created, written time.Time
}

// sessionFolder returns where the agent keeps its transcripts.
func sessionFolder(a provider.Agent) string {
	moved := a.Env["PI_CODING_AGENT_SESSION_DIR"]
	if moved == "" {
		settings, _ := tail.ReadFile(filepath.Join(a.Home, "settings.json")) // it need not exist
		moved = strings.Clone(gjson.GetBytes(settings, "sessionDir").Str)
	}
	below, tilde := strings.CutPrefix(moved, "~/")
	switch {
	case moved == "":
		name := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(a.Dir, "/"))
		return filepath.Join(a.Home, "sessions", "--"+name+"--")
	case tilde:
		return proc.HostPath(a.PID, filepath.Join(a.Env["HOME"], below))
	case filepath.IsAbs(moved):
		return proc.HostPath(a.PID, moved)
	}
	return proc.HostPath(a.PID, filepath.Join(a.Dir, moved))
}

// listSince returns the transcripts written since a time, oldest write first.
func listSince(folder string, since time.Time) (files []file) {
	entries, _ := os.ReadDir(folder) // it need not exist
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.ModTime().After(since) && filepath.Ext(entry.Name()) == ".jsonl" {
			files = append(files, file{path: filepath.Join(folder, entry.Name()), created: createdAt(entry.Name()), written: info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return a.written.Compare(b.written) })
	return files
}

// createdAt reads a name such as 2026-01-02T15-04-05-678Z_ID.jsonl.
func createdAt(name string) time.Time {
	stamp, _, _ := strings.Cut(name, "Z_")
	i := strings.LastIndexByte(stamp, '-')
	if i >= 0 {
		stamp = stamp[:i] + "." + stamp[i+1:]
	}
	at, _ := time.Parse("2006-01-02T15-04-05", stamp) // another name says nothing
	return at
}

// locator works out which transcript a process writes. Where that is in doubt, path is empty.
type locator struct {
	peer
	folder string
	// seen holds each transcript's last write that has been judged. It is nil before the first look.
	seen map[string]time.Time
	// own is the transcript last known to be ours, and helpers are those that began during its turns.
	own     string
	helpers []string
	// previous is what own replaced, and doubted the transcript that left path empty.
	previous, doubted string
	// proved is set if every other process was ruled out as own's writer.
	proved bool
	author provider.Authorship
}

// newLocator starts from the transcript that AgentDeck last saw the agent show, or resumed it
// on. No file tells of a /new or a resume afterwards.
func newLocator(a provider.Agent) locator {
	l := locator{peer: peer{started: a.Started}, folder: sessionFolder(a)}
	l.author = provider.Authorship{Written: provider.WrittenBy(a.Key), Active: a.Active}
	id := cmp.Or(a.Recalled, a.Env[provider.ResumedVariable])
	if id != "" {
		for _, f := range listSince(l.folder, time.Time{}) {
			if TranscriptID(f.path) == id {
				l.own = f.path
				l.path = f.path
				l.opened = a.Started
			}
		}
	}
	return l
}

// observe notes which transcripts the process cannot have written, and returns when to call it again, or zero.
func (l *locator) observe(now time.Time) (recheck time.Time) {
	recheck = l.author.Observe(l.folder, now)
	l.excluded = l.author.Exclusions()
	return recheck
}

// readable reports whether there is a transcript, with no write in it that may yet turn out to be another's.
func (l *locator) readable() bool {
	return l.path != "" && (l.exact || l.author.Of(l.path) != provider.Pending)
}

// locate judges each write since the last look.
func (l *locator) locate(others []peer) {
	if l.author.Foreign(l.own) { // it only happened to draw when that appeared
		l.own = l.previous
		l.path = l.previous
		l.previous = ""
		l.proved = false
		if l.own == "" {
			l.opened = time.Time{}
		}
	}
	files := listSince(l.folder, l.started)
	seen := make(map[string]time.Time, len(files))
	for _, f := range files {
		if l.undecided(f) {
			seen[f.path] = l.seen[f.path]
			continue
		}
		seen[f.path] = f.written
		possibleWriters := slices.DeleteFunc(slices.Clone(others), func(other peer) bool { return other.excluded.Covers(f.path) })
		if f.path == l.own && !l.proved && l.contested(f, possibleWriters) {
			l.own = ""
			l.path = ""
			l.opened = time.Time{}
		}
		mayBeSettled := l.own == "" && l.starting(f) || f.path == l.doubted
		if !l.seen[f.path].Equal(f.written) || mayBeSettled {
			l.attribute(f, possibleWriters)
		}
	}
	l.seen = seen
}

// undecided reports whether it is too early to say who wrote f. A file is made, and gets its time, before it grows.
func (l *locator) undecided(f file) bool {
	switch l.author.Of(f.path) {
	case provider.Pending:
		return true
	case provider.Unseen:
		return l.author.CanTell() && l.seen != nil && !l.seen[f.path].Equal(f.written)
	}
	return false
}

// contested reports whether f could have been the first conversation of this process, and of another too.
func (l *locator) contested(f file, others []peer) bool {
	return l.starting(f) && slices.ContainsFunc(others, func(other peer) bool { return other.starting(f) })
}

// attribute decides whose a write was, among this process and the others that may have made it.
func (l *locator) attribute(f file, others []peer) {
	theirs := func(other peer) bool { return other.path == f.path || other.starting(f) }
	free := func(other peer) bool { return !other.busy && !other.exact && other.started.Before(f.written) }
	mayBeOurs := l.author.Of(f.path) == provider.Possible
	switch {
	case f.path == l.own:
		l.path = f.path
		l.doubted = ""
	case l.author.Foreign(f.path), l.excluded.Covers(f.path): // this process cannot have written it
	case slices.ContainsFunc(others, theirs), slices.Contains(l.helpers, f.path): // it is known to be another's
	case l.neverLeft(f):
		l.helpers = provider.AppendRecent(l.helpers, l.own)
		l.adopt(f, false)
	case l.starting(f):
		l.adopt(f, mayBeOurs && len(others) == 0)
		l.opened = f.created
	case l.busy:
		l.helpers = provider.AppendRecent(l.helpers, f.path)
	case l.seen == nil: // at the first look, its writer may have ended
		l.path = ""
	case slices.ContainsFunc(others, free):
		l.path = ""
		l.doubted = ""
		if mayBeOurs {
			l.doubted = f.path
		}
	default: // after /new or a resume
		l.adopt(f, mayBeOurs && len(others) == 0)
		l.opened = cmp.Or(l.opened, f.written)
	}
}

// neverLeft reports whether a write to f shows that the process is still there, and only drew as a headless run began.
// It cannot go back to an older conversation in the middle of a turn.
func (l *locator) neverLeft(f file) bool {
	older := f.path == l.previous && f.created.Before(createdAt(filepath.Base(l.own)))
	return older && l.busy && l.author.Of(f.path) == provider.Possible
}

func (l *locator) adopt(f file, proved bool) {
	l.previous = l.own
	l.own = f.path
	l.path = f.path
	l.doubted = ""
	l.proved = proved
}
