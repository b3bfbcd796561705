//go:build unix

package app

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

func TestTasksSurviveARestart(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	u.delegate("after", "say before\nwait second\nsay two")
	u.delegate("meanwhile", "sh echo hang | agentdeck delegate start --provider claude --name inner >started\nwait first\nsay one")
	u.written("started")
	follower := u.Spawn("delegate", "logs", "--follow", "after")
	u.Wait("the log so far", func() bool { return strings.Contains(follower.Printed(), "before") })
	early := u.processes()["meanwhile"]
	u.coordinator.Kill()
	u.refusesTask("not running", "none", "hang")
	u.release("first")
	u.Wait("the first to end", func() bool { return len(proc.Trees(early...)) == 0 })

	u.Daemon()
	u.Sees("claude-1:running claude-2:done claude-3:idle")
	if s := u.Await("an alert", func(s deck.Status) bool { return len(s.Alerts) > 0 }); len(s.Alerts) != 1 {
		t.Errorf("the alerts are %+v", s.Alerts)
	}
	u.release("second")
	if err := follower.Wait(); err != nil || strings.Count(follower.Printed(), "\n") != 2 || !strings.HasSuffix(follower.Printed(), "two\n") {
		t.Errorf("across the restart, a follower printed %q: %v", follower.Printed(), err)
	}
	if got := u.Run("delegate", "result", "meanwhile") + u.Run("delegate", "result", "after"); got != "one\ntwo\n" {
		t.Errorf("the results are %q", got)
	}
}

// strays are ways for a task to leave a process behind, which each writes its pid to the file %[1]s.
func strays() []string {
	ways := []string{
		`sh sleep 600 & echo $! >%[1]s`,
		`sh (sh -c 'sleep 600 & echo $! >%[1]s' &)`,
		`sh sh -c 'trap "sleep 0.2; exit" TERM; sleep 600 & echo $$ >%[1]s; wait' &`,
	}
	if runtime.GOOS == "linux" { // only there is an orphan with a session of its own still ours
		return append(ways, `sh (env -i "$(command -v setsid)" /bin/sh -c 'echo $$ >%[1]s; exec "$0" 600' "$(command -v sleep)" >/dev/null 2>&1 &)`)
	}
	return ways
}

func TestTwentyTasksLeaveNoProcessBehind(t *testing.T) {
	u := newDelegator(t, "")
	kill := func(pid int) {
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			t.Error(err)
		}
	}
	do := func(args ...string) {
		if _, complaint, err := u.Try(args...); err != nil {
			t.Errorf("%s: %v: %s", args, err, complaint)
		}
	}
	endings := []struct {
		want protocol.TaskState
		end  func(t protocol.TaskInfo, processes []session.Key)
	}{
		{protocol.TaskDone, func(t protocol.TaskInfo, _ []session.Key) { u.release(t.Name + ".go") }},
		{protocol.TaskStopped, func(t protocol.TaskInfo, _ []session.Key) { do("delegate", "stop", t.Name) }},
		{protocol.TaskStopped, func(t protocol.TaskInfo, _ []session.Key) { do("interrupt", t.Session) }},
		{protocol.TaskStopped, func(t protocol.TaskInfo, _ []session.Key) { do("close", "--yes", t.Session) }},
		{protocol.TaskFailed, func(_ protocol.TaskInfo, p []session.Key) { kill(p[0].PID) }},
		{protocol.TaskFailed, func(_ protocol.TaskInfo, p []session.Key) { kill(p[1].PID) }},
		{protocol.TaskFailed, func(t protocol.TaskInfo, _ []session.Key) { kill(t.PID) }},
	}
	for i := range 20 {
		name := fmt.Sprint("t", i)
		script := fmt.Sprintf(strays()[i%len(strays())]+"\nwait %[1]s.go", name)
		call(u, protocol.TaskStart, protocol.TaskSpec{Name: name, Provider: u.provider, Prompt: script, Dir: u.Dir, Env: u.Env})
	}
	u.refusesTask("too many tasks", "t20", "hang")
	tasks := u.listed()
	trees := u.processes()
	for _, info := range tasks {
		pid, _ := strconv.Atoi(u.written(info.Name))
		stray, err := proc.KeyOf(pid)
		u.Must(err)
		trees[info.Name] = append(trees[info.Name], stray)
	}
	var ending sync.WaitGroup
	for i, info := range tasks {
		ending.Go(func() { endings[i%len(endings)].end(info, trees[info.Name]) })
	}
	ending.Wait()
	for i, info := range tasks {
		if got, want := u.ended(info.Name), endings[i%len(endings)].want; got.State != want {
			t.Errorf("%s should be %s: %+v", info.Name, want, got)
		}
		u.noneLeft(trees[info.Name]...)
	}
	u.delegate("t2", "exit 0") // an interrupted task has no result to keep its name for
}

func TestTheWatchdogNeedsNoCoordinator(t *testing.T) {
	u := newDelegator(t, "")
	for timeout := time.Second / 2; ; timeout *= 2 { // on a loaded machine, it may come before the grandchild
		name := fmt.Sprint("t", timeout)
		u.delegate(name, fmt.Sprintf(strays()[len(strays())-1]+"\nhang", name), "--timeout", timeout.String())
		var stray session.Key
		u.Wait("a grandchild, or the end", func() bool {
			text, _ := os.ReadFile(filepath.Join(u.Dir, name))
			pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
			stray, _ = proc.KeyOf(pid)
			return stray.PID != 0 || !call(u, protocol.TaskStatus, name).Alive
		})
		if stray.PID != 0 {
			u.coordinator.Kill()
			u.Wait("the grandchild to end", func() bool { return !proc.Alive(stray) })
			u.Daemon()
			u.Refused("timed out", "delegate", "wait", name)
			return
		}
	}
}

func TestWhatOutlivesBothSupervisorsIsEndedAtTheNextStart(t *testing.T) {
	u := newDelegator(t, "")
	u.delegate("a", "sh sleep 600 & echo $! >pid\nhang")
	pid := u.written("pid")
	records, _ := filepath.Glob(u.StatePath("tasks/*/task.json"))
	u.Wait("a census", func() bool {
		data, _ := os.ReadFile(records[0])
		return bytes.Contains(data, []byte(`{"pid":`+pid+`,`))
	})
	all := u.processes()["a"]
	u.coordinator.Kill()
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} { // so that neither sees the other go
		u.Must(syscall.Kill(all[1].PID, signal))
		u.Must(syscall.Kill(all[0].PID, signal))
	}
	u.Daemon()
	u.Refused("supervisor was killed", "delegate", "wait", "a")
	u.noneLeft(all...)
}

// Where the system hands an orphan to init, as macOS does, only its variables tell whose it is. The test starts one such.
func TestAProcessThatHasLostItsParentsEndsWithItsTask(t *testing.T) {
	u := newDelegator(t, "")
	u.delegate("a", "sh env | grep ^AGENTDECK_TASK_FOLDER= >all && mv all variable\nwait go\nsay it")
	orphan := u.SpawnProgram("env", u.written("variable"), "sleep", "600")
	bystander := u.SpawnProgram("env", u.written("variable")+"-other", "sleep", "600")
	u.Wait("the orphan to have the variable", func() bool { return len(proc.Env(orphan.Process.Pid, "AGENTDECK_TASK_FOLDER")) > 0 })
	u.release("go")
	u.Run("delegate", "wait", "a")
	u.Wait("the orphan to end", func() bool { return !orphan.Running() })
	if !bystander.Running() {
		t.Error("a process of another task has ended")
	}
}
