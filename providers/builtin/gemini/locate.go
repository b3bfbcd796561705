package gemini

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

const (
	// startupWindow is how long after its start a process may still open its first chat.
	startupWindow = time.Minute
	// clearTimeout is how long /clear may take to open the next.
	clearTimeout = 10 * time.Second
	// resumeTimeout is how long the person may take to pick a chat after /resume.
	resumeTimeout = 5 * time.Minute
	// minChatGap is how close two chats must be opened for their order to prove nothing.
	minChatGap = time.Second
	// clockSlack allows for file times and process start times, which are coarser than records'.
	clockSlack = time.Second
)

// peer is a process as the others in its folder see it.
type peer struct {
	key       session.Key
	home, dir string
	started   time.Time
	// opened is when it opened its first chat, or zero if none is known.
	opened time.Time
	// named is set if its command line gives the chat, so that it opens no other.
	named bool
	path  string // of the chat that it is known to show
	// excluded names the chats that grew while it was silent.
	excluded provider.Exclusions
	// proved is set once it is known to have written its first chat.
	proved bool
}

// locator works out which chat a process shows.
type locator struct {
	peer
	project project
	// id is the session that the command line names, if it does.
	id      string
	resumes bool

	first, current chat
	// contenders holds the processes, ended ones too, that may have opened the first chat.
	contenders map[session.Key]bool
	author     provider.Authorship
	// followed is the time of the last switch that current reflects.
	followed time.Time
	// dropped is the time of the last /resume that led nowhere.
	dropped time.Time
	// commands are those in the log of inputs when that was logged bytes long.
	commands []command
	logged   int64
}

func newLocator(a provider.Agent, started time.Time) *locator {
	l := &locator{peer: peer{key: a.Key, home: a.Home, dir: a.Dir, started: started}, contenders: map[session.Key]bool{}, followed: started}
	l.author = provider.Authorship{
		Written: func() int64 { return 0 },
		Active:  a.Active,
		Unshown: func(path string) bool { return unused(chat{path: path}) },
	}
	for i, arg := range a.Args {
		flag, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(a.Args) {
			value = a.Args[i+1]
		}
		resumes := flag == "--resume" || flag == "-r"
		if !resumes && flag != "--session-id" {
			continue
		}
		l.resumes = resumes
		isUUID := len(value) == 36 && value[8] == '-'
		if isUUID || !resumes {
			l.id = value
			l.named = true
		}
	}
	return l
}

// locate sets path to the chat that the process shows, or to "" if there is none or it is in doubt.
// It returns when time alone may change that, or zero.
func (l *locator) locate(ctx context.Context, others []peer, now time.Time) (recheck time.Time) {
	if l.project == "" {
		l.project = findProject(l.home, l.dir)
	}
	if l.project == "" {
		return time.Time{}
	}
	recheck = l.author.Observe(l.project.chats(), now)
	l.excluded = l.author.Exclusions()
	l.settleFirst(ctx, others)
	if l.first.path == "" || len(l.contenders) > 0 {
		l.path = ""
		return recheck
	}
	switchBy := l.follow(ctx, others, now)
	l.path = l.current.path
	return attention.Earliest(recheck, switchBy)
}

// settleFirst works out which chat the process opened first, and which other processes may have opened that instead.
func (l *locator) settleFirst(ctx context.Context, others []peer) {
	if l.mistaken() {
		l.first = chat{}
		l.proved = false
	}
	if l.first.path == "" {
		l.first = l.findFirst(ctx, others)
		l.current = l.first
		l.opened = l.first.from
	}
	certain := l.named || l.proved
	for _, other := range others {
		// A launcher's start stands in for its worker's until that is seen, so a contender may drop out.
		delete(l.contenders, other.key)
		if !certain && l.first.path != "" && l.contests(other) {
			l.contenders[other.key] = true
		}
	}
	if !certain && l.current.path == l.first.path {
		l.prove(ctx, others)
	}
}

// mistaken reports whether the chat that was taken for its first has turned out to be another process's.
// Once it is proved, one write by another is no such sign: each start adds a summary to an older chat.
func (l *locator) mistaken() bool {
	if l.named || l.resumes || l.current != l.first {
		return false
	}
	return l.author.Foreign(l.first.path) || !l.proved && l.excluded.Covers(l.first.path)
}

// prove takes a chat for its first, whatever the times suggest, if somebody
// has typed into it, this process may have written it, and no other can have.
func (l *locator) prove(ctx context.Context, others []peer) {
	var chats []chat
	for _, c := range l.project.list(l.started) {
		if l.onlyWriterOf(c, others) && l.project.typedInto(c) && l.mayHaveOpened(ctx, c) {
			chats = append(chats, c)
		}
	}
	c := only(chats)
	if c.path != "" {
		l.first = c
		l.current = c
		l.opened = cmp.Or(l.opened, l.started)
		l.proved = true
		clear(l.contenders)
	}
}

// onlyWriterOf reports whether this process may have written a chat, and none of the others can have.
func (l *locator) onlyWriterOf(c chat, others []peer) bool {
	mayHaveWritten := func(other peer) bool {
		elsewhere := (other.proved || other.named) && other.path != c.path
		return !elsewhere && !other.excluded.Covers(c.path)
	}
	return l.author.Of(c.path) == provider.Possible && !slices.ContainsFunc(others, mayHaveWritten)
}

// mayHaveOpened tells a chat that was begun or resumed since the process started from an older one that it has only added a summary to.
func (l *locator) mayHaveOpened(ctx context.Context, c chat) bool {
	same := func(other chat) bool { return other.path == c.path }
	if l.resumes {
		return slices.ContainsFunc(l.project.resumed(ctx, l.started), same)
	}
	return slices.ContainsFunc(l.project.created(l.started), same)
}

// unused reports whether a chat has had no turn. A resume first opens such a one, under the id of the chat that it resumes.
func unused(c chat) bool {
	_, used := readEnds(c.path)
	return !used
}

func (l *locator) findFirst(ctx context.Context, others []peer) chat {
	other := func(c chat) bool { return !strings.HasPrefix(l.id, c.short) }
	switch {
	case l.named && l.resumes:
		chats := slices.DeleteFunc(l.project.list(time.Time{}), other)
		return only(slices.DeleteFunc(chats, unused))
	case l.named:
		return only(slices.DeleteFunc(l.project.list(l.started), other))
	case l.resumes:
		return earliest(l.project.resumed(ctx, l.started), l.started.Add(startupWindow), others)
	}
	chats := slices.DeleteFunc(l.project.created(l.started), func(c chat) bool { return l.excluded.Covers(c.path) || l.author.Foreign(c.path) })
	return earliest(chats, l.started.Add(startupWindow), others)
}

// contests reports whether other was still starting when our first chat was opened.
func (l *locator) contests(other peer) bool {
	opened := l.first.from
	settled := !other.opened.IsZero() && other.opened.Before(l.started)
	// A chat without a header was deleted by a later start, so it is older than that.
	headerless := l.first.from != l.first.to && other.started.After(l.started)
	return !other.named && !settled && !headerless && other.started.Before(opened) && opened.Sub(other.started) < startupWindow
}

// follow applies the slash commands that lead to other chats. It returns until when it waits for one of those, or zero.
func (l *locator) follow(ctx context.Context, others []peer, now time.Time) (recheck time.Time) {
	info, err := os.Stat(l.project.inputs())
	if err == nil && info.Size() != l.logged {
		l.logged = info.Size()
		l.commands = l.project.commands(l.first.short)
	}
	for _, c := range l.commands {
		if !c.at.After(provider.Latest(l.followed, l.dropped)) {
			continue
		}
		next, deadline := l.successor(ctx, c, others)
		switch {
		case next.path != "":
			l.current = next
			l.followed = c.at
		case now.Before(deadline):
			recheck = attention.Earliest(recheck, deadline)
		case c.resume: // the person picked nothing
			l.dropped = c.at
		default: // it may yet come back without its header
			l.current = chat{}
		}
	}
	return recheck
}

// successor returns the chat that a command led to, and by when that had to be opened.
func (l *locator) successor(ctx context.Context, c command, others []peer) (chat, time.Time) {
	if c.resume {
		deadline := c.at.Add(resumeTimeout)
		return earliest(l.project.resumed(ctx, c.at), deadline, others), deadline
	}
	deadline := c.at.Add(clearTimeout)
	taken := func(other chat) bool { return other.path == l.current.path || l.author.Foreign(other.path) }
	chats := slices.DeleteFunc(l.project.created(c.at), taken)
	return earliest(chats, deadline, others), deadline
}

// earliest returns the first chat opened before a deadline that no other process shows, unless there is a tie.
func earliest(chats []chat, deadline time.Time, others []peer) chat {
	chats = slices.DeleteFunc(chats, func(c chat) bool {
		return c.from.After(deadline) || slices.ContainsFunc(others, func(o peer) bool { return o.path == c.path })
	})
	slices.SortFunc(chats, func(a, b chat) int { return a.from.Compare(b.from) })
	if len(chats) > 1 && chats[1].from.Sub(chats[0].from) >= minChatGap {
		chats = chats[:1]
	}
	return only(chats)
}

func only(chats []chat) chat {
	if len(chats) != 1 {
		return chat{}
	}
	return chats[0]
}
