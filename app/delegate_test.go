//go:build unix

package app

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/app/client"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// delegator is a user with a running coordinator, whose tasks are scripts for the headless stand-in.
type delegator struct {
	*user
	provider    string
	coordinator *apptest.Process
}

// mayDelegate is a line of a config.
const mayDelegate = "grants.default = ['delegate']\n"

func newDelegator(t *testing.T, config string) *delegator {
	u := &delegator{user: newUser(t)}
	u.provider = u.HeadlessStandIn()
	u.Login()
	u.Configure(config)
	t.Cleanup(func() { // tasks outlive the coordinator
		records, _ := filepath.Glob(u.StatePath("tasks/*/task.json"))
		for _, path := range records {
			var r struct{ Guard struct{ PID, Start int } }
			data, _ := os.ReadFile(path)
			_ = json.Unmarshal(data, &r)
			guard := session.Key{Host: session.Local, PID: r.Guard.PID, Start: int64(r.Guard.Start)}
			u.Must(proc.End(context.Background(), testwait.Timeout, proc.Trees(guard)...))
		}
	})
	u.coordinator = u.Daemon()
	return u
}

func (u *delegator) tryTask(name, script string, flags ...string) (complaint string, err error) {
	var out bytes.Buffer
	cmd := u.Command(u.Program, slices.Concat([]string{"delegate", "start", "--provider", u.provider, "--name", name}, flags)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), &out
	err = cmd.Run()
	return out.String(), err
}

func (u *delegator) delegate(name, script string, flags ...string) {
	u.T.Helper()
	if complaint, err := u.tryTask(name, script, flags...); err != nil {
		u.T.Fatalf("starting %s: %v: %s", name, err, complaint)
	}
}

func (u *delegator) refusesTask(want, name, script string, flags ...string) {
	u.T.Helper()
	if complaint, err := u.tryTask(name, script, flags...); err == nil || !strings.Contains(complaint, want) || strings.Count(complaint, "\n") != 1 {
		u.T.Errorf("starting %q %s: %v: %q; want one line with %q", name, flags, err, complaint, want)
	}
}

// call asks the coordinator directly, which costs no process.
func call[In, Out any](u *delegator, method protocol.Method[In, Out], in In) Out {
	u.T.Helper()
	conn, err := net.Dial("unix", u.StatePath("control.sock"))
	u.Must(err)
	c := client.NewConn(conn)
	defer c.Close()
	out, err := method.Call(u.T.Context(), c, in)
	u.Must(err)
	return out
}

func (u *delegator) listed() []protocol.TaskInfo { return call(u, protocol.TaskList, protocol.None{}) }

// ended waits until a task is over.
func (u *delegator) ended(name string) (info protocol.TaskInfo) {
	u.T.Helper()
	u.Wait(name+" to end", func() bool {
		info = call(u, protocol.TaskWait, name)
		return !info.Alive
	})
	return info
}

// written waits for a file in the working folder to end a line, and returns it.
func (u *delegator) written(name string) (text string) {
	u.T.Helper()
	u.Wait("the file "+name, func() bool {
		data, _ := os.ReadFile(filepath.Join(u.Dir, name))
		text = string(data)
		return strings.HasSuffix(text, "\n")
	})
	return strings.TrimSpace(text)
}

func (u *delegator) release(name string) {
	u.Must(os.WriteFile(filepath.Join(u.Dir, name), nil, 0o600))
}

// processes returns by name each running task's guard and supervisor, and all that is below them now.
func (u *delegator) processes() map[string][]session.Key {
	u.T.Helper()
	trees := map[string][]session.Key{}
	for _, s := range u.Await("an answer", func(deck.Status) bool { return true }).Sessions {
		guard, err := proc.KeyOf(s.PID)
		u.Must(err)
		trees[s.Task] = proc.Trees(guard)
	}
	return trees
}

func (u *delegator) noneLeft(keys ...session.Key) {
	u.T.Helper()
	if left := proc.Trees(keys...); len(left) > 0 {
		u.T.Errorf("of %d processes, these are left: %v", len(keys), left)
		_ = proc.End(context.Background(), 0, left...)
	}
}

func TestATaskIsASessionUntilItsResultIsRead(t *testing.T) {
	u := newDelegator(t, "[delegate]\nstall_after = '1ns'")
	u.Must(os.Mkdir(filepath.Join(u.Dir, "子 dir"), 0o700))
	u.delegate("审查", "\ufeffrefuse Write\r\ntool Bash\nwait ../go\nsay the answer", "--dir", "子 dir")
	s := u.Await("its tool", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Activity == "Bash" }).Sessions[0]
	if s.Title != "审查" || s.State != session.Running || s.Tokens.Input != 2000 || filepath.Base(s.Dir) != "子 dir" {
		t.Errorf("on the deck it is %+v", s)
	}
	u.prints(u.Run("delegate", "status", s.ID), "alive as pid", "may have stalled", "refused Write", "tool    Bash")
	u.prints(u.Run("focus", s.ID), "delegate logs -f 审查")
	u.Refused("still running", "delegate", "result", "审查")
	u.Refused("still running after 1ms", "delegate", "wait", "审查", "--timeout", "1ms")
	u.Refused("still running after 0s", "delegate", "wait", "审查", "--timeout", "0")
	u.Refused("takes no prompts", "queue", s.ID, "more")

	follower := u.Spawn("delegate", "logs", "--follow", "审查")
	u.Wait("the log so far", func() bool { return strings.Contains(follower.Printed(), "Bash") })
	u.release("go")
	u.Must(follower.Wait())
	u.prints(follower.Printed(), "text    the answer\n")
	u.prints(u.Run("delegate", "wait", "审查"), "审查: done after")
	if status := u.Sees(s.ID + ":done"); len(status.Alerts) != 1 || status.Alerts[0].Ring.IsZero() || *status.Sessions[0].CostUSD != 0.25 {
		t.Errorf("when it is done: %+v", status)
	}
	u.prints(u.Run("delegate", "result", "审查"), "the answer\n[1 tool call was refused")
	u.Sees("")
	u.prints(u.Run("delegate", "list"), "审查", "done", "$0.2500")
}

func (u *delegator) prints(got string, wants ...string) {
	u.T.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			u.T.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestATasksTextStaysTextAndStaysInItsFolder(t *testing.T) {
	const secret = "s3cret-of-the-caller"
	const text = "\x1b]0;title\a\x1b[31m" + mockmodel.Marker + "\x1b[m\u009b2J"
	u := newDelegator(t, "")
	u.Env = append(u.Env, "ONLY_THE_CALLERS="+secret)
	u.delegate("a", strings.Join([]string{"sh echo $ONLY_THE_CALLERS >env", "sh echo '" + text + "' >&2", "print " + text, "tool Bash", "say " + text, "fail " + text}, "\n"))
	u.prints(u.written("env"), secret)
	u.Refused("failed: "+mockmodel.Marker+"\n", "delegate", "wait", "a")
	if shown := u.Run("status", "--json") + u.Run("explain", "claude-1", "--json") + u.Run("delegate", "list", "--json"); strings.Contains(shown, mockmodel.Marker) {
		t.Errorf("the task's text is in %s", shown)
	}
	for _, verb := range []string{"status", "logs", "result"} {
		for _, format := range []string{"--json=false", "--json"} {
			out, complaint, _ := u.Try("delegate", verb, "a", format)
			if all := out + complaint; strings.ContainsAny(all, "\x1b\a\u009b") || strings.Contains(all, `\u00`) || !strings.Contains(out, mockmodel.Marker) {
				t.Errorf("%s %s printed %q", verb, format, all)
			}
		}
	}
	u.Run("quit")
	_ = u.coordinator.Wait()
	u.keepsToItself(secret)
}

// keepsToItself checks that no file has the secret, and that only those of the tasks, which are the owner's alone, have the marker.
func (u *delegator) keepsToItself(secret string) {
	u.Must(filepath.Walk(u.StatePath(""), func(path string, info fs.FileInfo, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		own := strings.HasPrefix(path, u.StatePath("tasks"))
		if bytes.Contains(data, []byte(secret)) || !own && bytes.Contains(data, []byte(mockmodel.Marker)) || own && info.Mode().Perm()&0o077 != 0 {
			u.T.Errorf("%s holds what it must not, or is not the owner's alone", path)
		}
		return err
	}))
}

func TestATaskThatFailsSaysWhy(t *testing.T) {
	u := newDelegator(t, "")
	for _, c := range []struct{ name, script, timeout, why string }{
		{"api", "fail overloaded \x1b[2J", "1h", "failed: overloaded"},
		{"crash", "sh echo no key >&2\nexit 3", "1h", "status 3: no key"},
		{"mute", "exit 0", "1h", "without a result"},
		{"slow", "hang", "1ms", "timed out after 1ms"},
	} {
		u.delegate(c.name, c.script, "--timeout", c.timeout)
		u.Refused(c.why, "delegate", "wait", c.name)
		u.Await("an error alert", func(s deck.Status) bool { return len(s.Alerts) == 1 && s.Alerts[0].Kind == session.Error })
		u.Refused(c.why, "delegate", "result", c.name)
	}
}

func TestBadTasksStartNothing(t *testing.T) {
	u := newDelegator(t, "[delegate]\nmax_tasks = 2")
	u.refusesTask("the task is empty", "a", "\ufeff \r\n")
	u.refusesTask("not UTF-8", "a", "h\x00i\x00")
	u.refusesTask("not UTF-8", "a", "caf\xe9")
	u.refusesTask("over 1 MiB", "a", strings.Repeat("长", session.MaxPrompt/3+1))
	u.refusesTask("cannot name a task", "../a", "hang")
	u.refusesTask("unknown provider", "a", "hang", "--provider", "nobody")
	u.refusesTask("no such folder", "a", "hang", "--dir", "nowhere")
	u.refusesTask("not a length of time", "a", "hang", "--timeout", "0s")
	u.refusesTask("1 or more", "a", "hang", "--max-turns", "0")
	u.refusesTask("cannot be empty", "a", "hang", "--tools", "")
	u.refusesTask("there is no mode", "a", "hang", "--mode", "yolo")
	u.refusesTask("AUTO is off", "a", "hang", "--mode", "auto", "--yes")
	env := u.Env
	u.Env = append(slices.Clone(env), "PATH="+u.Dir)
	u.refusesTask("is not installed", "a", "hang")
	u.Env = env
	u.Refused("no task", "delegate", "stop", "a")
	if folders, _ := os.ReadDir(u.StatePath("tasks")); len(folders) > 0 || len(u.listed()) > 0 {
		t.Fatalf("something was started: %v", folders)
	}

	complaints := make([]string, 4)
	var starting sync.WaitGroup
	for i := range complaints {
		starting.Go(func() { complaints[i], _ = u.tryTask("a", "wait go") })
	}
	starting.Wait()
	if all := strings.Join(complaints, ""); strings.Count(all, "in use by a running task") != 3 {
		t.Errorf("four starts at once under one name: %s", all)
	}
	u.delegate("b", "hang")
	u.refusesTask("too many tasks", "c", "hang")
	u.release("go")
	u.ended("a")
	u.refusesTask("result is unread", "a", "hang")
	u.Run("delegate", "result", "a")
	u.delegate("a", "hang")
	if tasks := u.listed(); len(tasks) != 2 || !tasks[1].Alive {
		t.Errorf("with a name used again, the tasks are %+v", tasks)
	}
}

func TestTheConfigSaysWhatATaskMayDo(t *testing.T) {
	const script = `sh echo "$@" >args`
	u := newDelegator(t, "allow_auto = true\n[delegate.allow]\nclaude = ['Edit', 'Write']")
	u.Configure("allow_auto = true\n[delegate]\nkeep = '1ns'\nallow.claude = ['Edit', 'Bash']")
	u.seesProblem("delegate.allow.claude.Bash")
	u.delegate("safe", script, "--max-turns", "3", "--tools", "Edit, Read")
	args := u.written("args")
	if !strings.Contains(args, "--max-turns=3 --tools=Edit,Read") || !strings.HasSuffix(args, "--allowedTools=Edit") || strings.Count(args, "--allowedTools") != 1 {
		t.Errorf("with one tool taken away, and one not yet approved: %s", args)
	}
	u.refusesTask("pass --yes", "auto", script, "--mode", "auto")
	u.delegate("auto", script+"2", "--mode", "auto", "--yes")
	if args := u.written("args2"); !strings.Contains(args, "--permission-mode=auto") {
		t.Errorf("in AUTO: %s", args)
	}
	u.Wait("both to be pruned", func() bool { return len(u.listed()) == 0 })
	u.Sees("")
	if folders, _ := os.ReadDir(u.StatePath("tasks")); len(folders) > 0 {
		t.Errorf("pruning left %v", folders)
	}
}

func TestATaskRunsAsAProfileSays(t *testing.T) {
	u := newDelegator(t, `[profiles]
work = {provider = "claude", command = ["env", "WRAPPED=yes", "claude"], env = {GONE = ""}, home = "~/work"}
wild = {provider = "claude", command = ["claude", "--dangerously-skip-permissions"]}`)
	u.Env = append(u.Env, "GONE=here")
	u.delegate("a", `sh echo $WRAPPED ${GONE-unset} $CLAUDE_CONFIG_DIR >env`, "--provider", "work")
	if got, want := u.written("env"), "yes unset "+filepath.Join(u.Home, "work"); got != want {
		t.Errorf("it has %q, want %q", got, want)
	}
	u.refusesTask("it is not SAFE", "b", "hang", "--provider", "wild")
}

func TestAnAgentGetsOneNoticeOnceItIsAtRest(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.Running)
	u.Sees("claude-1:running")
	u.seesPanes()
	agent.Run("agentdeck delegate start --provider claude --name side >started", "say "+mockmodel.Marker)
	u.prints(u.written("started"), "You will get a notice")
	queued := func(s deck.Status) bool {
		return len(s.Sessions) == 2 && s.Sessions[0].Queued > 0 && s.Sessions[0].State == session.Running
	}
	u.Await("the notice to be queued", queued)
	u.Run("quit")
	_ = u.coordinator.Wait()
	u.Daemon()
	u.Await("the agent to be found again", queued)
	agent.Run("agentdeck delegate start --provider claude --name unwanted >/dev/null && agentdeck delegate stop unwanted >/dev/null", "hang")
	s := u.Await("the notice to be queued still", queued)
	if s.Sessions[0].Queued != 1 || len(s.Alerts) > 0 || s.Sessions[1].State != session.Done || s.Sessions[1].DelegatedBy != "claude-1" || agent.Typed() != "" {
		t.Errorf("during its turn it was typed %q, and the status is %+v", agent.Typed(), s)
	}
	agent.Set(session.Done)
	u.Wait("the notice", func() bool { return strings.Contains(agent.Typed(), "agentdeck delegate result side") })
	if typed := agent.Typed(); strings.Count(typed, "AgentDeck:") != 1 || !strings.Contains(typed, "is done") || strings.Contains(typed, mockmodel.Marker) {
		t.Errorf("it was typed %q", typed)
	}
	agent.Run("agentdeck delegate result side >result", "")
	if got := u.written("result"); got != mockmodel.Marker {
		t.Errorf("it read the result %q", got)
	}
	u.Await("the task to be seen", func(s deck.Status) bool { return len(s.Sessions) == 1 })
}

func TestATaskHoldsNoGrantThatItsStarterLacks(t *testing.T) {
	u := newDelegator(t, mayDelegate+"grants.claude = ['read']")
	const script = "sh agentdeck delegate status first >%s 2>&1 || true"
	u.delegate("first", "hang")
	u.delegate("the-persons", fmt.Sprintf(script, "granted"))
	u.prints(u.written("granted"), "first: running")
	u.Puppet(providertest.Options{}, "codex").Run("agentdeck delegate start --provider claude --name the-agents >/dev/null", fmt.Sprintf(script, "withheld"))
	u.prints(u.written("withheld"), "whoever started it lacked that")
}

func TestWhatRunsInATaskIsThatTaskAndNeverThePerson(t *testing.T) {
	u := newDelegator(t, mayDelegate+"allow_auto = true")
	u.delegate("other", "hang")
	const start = "echo hang | agentdeck delegate start --provider claude --name inner"
	u.delegate("outer", strings.Join([]string{
		"sh agentdeck report needs_input",
		"sh " + start + " --mode auto --yes 2>auto || true",
		"sh agentdeck delegate stop other 2>stop || agentdeck delegate logs other 2>logs || true",
		"sh " + start + " >started",
		"wait go",
	}, "\n"))
	for file, want := range map[string]string{
		"auto":    "only the person may start AUTO, and this runs under claude-2",
		"stop":    `claude-2 may not stop another's task without the grant "write"`,
		"logs":    `claude-2 may not read another's task without the grant "read"`,
		"started": "No notice can reach you",
	} {
		u.prints(u.written(file), want)
	}
	u.Sees("claude-1:running claude-2:running claude-3:running")
	u.release("go")
	if inner := u.ended("inner"); inner.State != protocol.TaskStopped || inner.StartedBy != "claude-2" {
		t.Errorf("when its starter has ended, a task is %+v", inner)
	}
}
