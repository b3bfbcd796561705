package mail

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// count tells Counted what waits in each box. It needs the lock.
func (bs *Boxes) count() {
	if bs.Counted == nil {
		return
	}
	var person session.Mailbox
	sessions := map[session.Key]int{}
	entries, _ := os.ReadDir(bs.Dir) // it need not exist
	for _, entry := range entries {
		ids, _ := box(filepath.Join(bs.Dir, entry.Name())).ids() // whoever reads the box is told why not
		owner, ofSession := ownerOf(entry.Name())
		switch {
		case len(ids) == 0:
		case ofSession:
			sessions[owner] = len(ids)
		case entry.Name() == Human:
			person = session.Mailbox{Unread: len(ids), Newest: time.UnixMicro(slices.Max(ids))}
		}
	}
	bs.Counted(person, sessions)
}

// ReturnAsSessionsEnd calls [Boxes.ReturnUnread] whenever a session with unread mail has gone, until ctx ends.
func (bs *Boxes) ReturnAsSessionsEnd(ctx context.Context, d deck.Follower) {
	var before []session.Key
	for status := range d.Follow(ctx) {
		var owed []session.Key
		for i := range status.Sessions {
			if s := &status.Sessions[i]; s.Unread > 0 && !s.Ended {
				owed = append(owed, s.Key)
			}
		}
		if slices.ContainsFunc(before, func(key session.Key) bool { return !slices.Contains(owed, key) }) {
			bs.ReturnUnread()
		}
		before = owed
	}
}
