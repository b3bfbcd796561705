//go:build linux

package codex

import (
	"context"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
	"agentdeck/providers/tail"
)

func TestAFailedThreadGoesToTheTerminalThatResumesIt(t *testing.T) {
	const inShop = `,"cwd":"/shop"`
	d := newFakeDaemon(t)
	left, resumed := d.terminal(), d.terminal()
	d.start()
	d.set("failed", fakeThread{status: `{"type":"systemError"}`, port: left.port, fields: inShop})
	d.set("earlier", fakeThread{status: idleStatus, port: left.port, fields: inShop})
	left.kill()
	await := watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, post func(session.Update)) error {
		agent := provider.Agent{Key: resumed.Key(), Home: d.Home, Files: files, Dir: "/shop", Args: []string{"codex", "resume", "--last"}}
		return d.provider.Watch(ctx, agent, post)
	})
	await(func(u session.Update) bool { return u.Facts != nil && u.Facts.Conversation == "failed" })

	d.set("failed", fakeThread{status: approvalStatus, port: left.port, fields: inShop})
	await(func(u session.Update) bool { return provider.Resolve(u).State == session.NeedsApproval })
	d.find()(provider.Found{Key: resumed.Key()})
}

func TestOnlyOneLikelyThreadIsTakenForResumed(t *testing.T) {
	rig := watchtest.New(t)
	rig.Write("rollout", "")
	const id = "019a0000-0000-7000-8000-000000000000"
	stale := thread{id: id, dir: "/shop", status: failed, orphan: true}
	with := func(change func(*thread)) thread {
		changed := stale
		change(&changed)
		return changed
	}
	atRest := with(func(t *thread) { t.status = resting })
	usedSince := atRest
	usedSince.path = rig.Home + "/rollout"
	terminal := resumer{key: session.Key{PID: 7}, dir: "/shop", started: time.Unix(1, 0)}
	for name, c := range map[string]struct {
		threads []thread
		named   string
		want    string
	}{
		"failed":                {threads: []thread{stale}, want: id},
		"written to since":      {threads: []thread{usedSince}, want: id},
		"named":                 {threads: []thread{with(func(t *thread) { t.dir = "/other" })}, named: id, want: id},
		"another is named":      {threads: []thread{stale}, named: "other"},
		"in another folder":     {threads: []thread{with(func(t *thread) { t.dir = "/other" })}},
		"only left behind":      {threads: []thread{atRest}},
		"its terminal lives":    {threads: []thread{with(func(t *thread) { t.orphan = false })}},
		"one of two":            {threads: []thread{stale, with(func(t *thread) { t.id = "second" })}},
		"it has one of its own": {threads: []thread{stale, {id: "own", owner: terminal.key}}},
	} {
		threads := map[string]thread{}
		for _, t := range c.threads {
			threads[t.id] = t
		}
		r := terminal
		r.named = c.named
		if got := r.pick(threads); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
