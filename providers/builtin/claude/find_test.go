package claude

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
	"agentdeck/providers/tail"
)

func TestFindListsLiveSessionsAndJobsThatNoTerminalShows(t *testing.T) {
	f := newFixture(t)
	f.Must(os.RemoveAll(filepath.Join(f.Home, "sessions")))
	await := watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, found func([]provider.Found)) error {
		return cli{}.Find(ctx, f.Home, files, found)
	})
	want := func(found ...provider.Found) {
		t.Helper()
		await(func(got []provider.Found) bool { return slices.Equal(got, found) })
	}
	want()
	f.Now = time.Now().Add(time.Hour) // off Linux, a status must not be older than its process
	for _, hidden := range []fields{{"entrypoint": "sdk-cli"}, {"kind": "bg", "spare": true}, {"procStart": "1", "startedAt": 1}} {
		p, _ := f.spawn()
		f.save(f.statusOf(p), hidden)
	}
	pane, killPane := f.spawn()
	job, killJob := f.spawn()
	f.save(f.statusOf(job), fields{"kind": "bg", "jobId": "j"})
	f.save(f.statusOf(pane), fields{"parkedJobId": "j"})
	want(provider.Found{Key: pane.Key()})
	killPane()
	want(provider.Found{Key: job.Key(), Detached: true})
	killJob()
	want()
}

func TestWatchWakesForFilesThatDidNotExist(t *testing.T) {
	f := newFixture(t)
	await := watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, post func(session.Update)) error {
		agent := f.w.agent
		agent.Files = files
		return New().Watch(ctx, agent, post)
	})
	await(func(u session.Update) bool { return u.Claims[0].States == session.AtRest })
	f.is("busy")
	await(func(u session.Update) bool { return u.Claims[0].States.Has(session.Running) })
	f.write(prompt, toolUse("a", "Agent"))
	await(func(u session.Update) bool { return u.Claims[1].Tool == "Agent" })
	f.subagent("1", result("b", created))
	await(func(u session.Update) bool { return u.Facts.Changes != nil })
}
