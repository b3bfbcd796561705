package opencode

import (
	"context"
	"errors"
	"slices"
	"time"

	"agentdeck/core/wake"
	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// tables reports which versions have used the database.
func tables(d *database) (one, two bool) {
	var name string
	d.each(`SELECT name FROM sqlite_schema WHERE name IN ('session', 'session_v2')`, nil, []any{&name}, func() {
		one = one || name == "session"
		two = two || name == "session_v2"
	})
	return one, two
}

// versionOf returns the major version of a process, or 0 while the database says nothing. A terminal of version 2 never
// opens that itself. It is not sure during start-up, when version 1 may not have opened it yet, or version 2 added its tables.
func versionOf(ctx context.Context, a provider.Agent, now time.Time) (major int, sure bool) {
	path := ownBrand.databasePath(a)
	open := proc.OpenFiles(a.PID)
	started := now.Sub(a.Started) > startupWindow
	err := read(ctx, path, func(d *database) {
		one, two := tables(d)
		switch {
		case one && (!two || slices.Contains(open, path)):
			major = 1
			sure = started || slices.Contains(open, path)
		case one && open == nil && !twoUsedLast(d): // the system does not tell what is open
			major = 1
		case two:
			major = 2
			sure = !one || started && open != nil
		}
	})
	if err != nil {
		return 0, false
	}
	return major, sure
}

// twoUsedLast reports whether the newest session is version 2's.
func twoUsedLast(d *database) bool {
	one, two := tables(d)
	if one && two {
		const query = `SELECT ifnull((SELECT max(time_updated) FROM session_v2), 0) >= ifnull((SELECT max(time_updated) FROM session), 0)`
		d.each(query, nil, []any{&two}, nil)
	}
	return two
}

var errOtherVersion = errors.New("it is the other version")

// provesOtherVersion waits until a process shows itself to be the other version, or its version is sure.
func provesOtherVersion(ctx context.Context, a provider.Agent, two bool) bool {
	const pause = 200 * time.Millisecond
	errSure := errors.New("the version is sure")
	var db sqlite.Changes
	err := provider.Loop(ctx, a.Files, func(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
		wait := db.Observe(ownBrand.databasePath(a), up.Now)
		wait.AddPaths(a.Home)
		major, sure := versionOf(ctx, a, up.Now)
		switch {
		case major != 0 && (major == 2) != two:
			return wait, errOtherVersion
		case sure:
			return wait, errSure
		}
		return wait, wake.Sleep(ctx, pause)
	})
	return errors.Is(err, errOtherVersion)
}
