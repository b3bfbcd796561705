package copilot

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
	"agentdeck/providers/tail"
)

func TestFindListsTheLiveProcessesThatTheLogsName(t *testing.T) {
	r := watchtest.New(t)
	await := watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, found func([]provider.Found)) error {
		return New().(provider.Finder).Find(ctx, r.Home, files, found)
	})
	none := func(found []provider.Found) bool { return len(found) == 0 }
	await(none)
	start := func(name string, logAge time.Duration) *exec.Cmd {
		cmd := exec.Command(readsToTheEnd())
		cmd.Args[0] = name
		_, err := cmd.StdinPipe()
		r.Must(err)
		r.Must(cmd.Start())
		t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		r.Write(fmt.Sprintf("logs/process-%d-%d.log", time.Now().Add(-logAge).UnixMilli(), cmd.Process.Pid), "")
		return cmd
	}
	start("copilot", time.Hour) // its pid is reused
	start("other", 0)
	agent := start("copilot", 0)
	p, err := proc.Stat(agent.Process.Pid)
	r.Must(err)
	r.Write("open-sessions-state.json", "{}")
	await(func(found []provider.Found) bool { return slices.Equal(found, []provider.Found{{Key: p.Key()}}) })
	_, _ = agent.Process.Kill(), agent.Wait()
	await(none)
}

func TestLaunchersServersAndOneOffRunsAreNotFound(t *testing.T) {
	for line, want := range map[string]bool{
		"/lib/@github/copilot-linux-x64/copilot --resume=x": true,
		"copilot --allow-all -p hello":                      false,
		"copilot --model x --prompt=hello":                  false,
		"copilot --stdio --headless":                        false,
		"node /usr/bin/copilot":                             false,
		"copilot login":                                     false,
	} {
		if got := New().(cli).interactive(strings.Fields(line)); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestWatchWakesForFilesThatDidNotExist(t *testing.T) {
	f := newFixture(t)
	f.remove("")
	await := watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, post func(session.Update)) error {
		agent := f.w.agent
		agent.Files = files
		return New().Watch(ctx, agent, post)
	})
	await(func(u session.Update) bool { return u.Facts.Conversation == "" })
	f.open("second")
	await(func(u session.Update) bool { return u.Facts.Conversation == "second" })
	f.write(prompt, tool("a", "bash"))
	await(func(u session.Update) bool { return u.Claims[1].Tool == "bash" })
}

// readsToTheEnd names a program of the system's that waits for its input to end.
func readsToTheEnd() string {
	if runtime.GOOS == "windows" {
		return "cmd"
	}
	return "cat"
}
