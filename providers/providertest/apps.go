package providertest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"agentdeck/providers/providertest/mockmodel"
)

// App plays an editor or a desktop app. It runs a real CLI with no terminal, and exchanges lines of JSON with it.
type App struct {
	PID int

	rig   *Rig
	cli   *CLI
	input io.WriteCloser
	calls int

	mu    sync.Mutex // guards heard
	heard []gjson.Result
}

func (r *Rig) startApp(cli *CLI, env []string, args ...string) *App {
	r.T.Helper()
	cmd := r.Command(r.installed(cli), args...)
	cmd.Dir = r.Dir
	cmd.Env = slices.Concat(cmd.Env, r.Headless(cli), env)
	input, err := cmd.StdinPipe()
	r.Must(err)
	output, err := cmd.StdoutPipe()
	r.Must(err)
	r.Background(cmd)
	a := &App{PID: cmd.Process.Pid, rig: r, cli: cli, input: input}
	go a.listen(output)
	return a
}

func (a *App) listen(output io.Reader) {
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		a.mu.Lock()
		a.heard = append(a.heard, gjson.Parse(line))
		a.mu.Unlock()
	}
}

// send writes a [mockmodel.JSON] template, which must be one line.
func (a *App) send(template string, values ...any) {
	a.rig.T.Helper()
	_, err := fmt.Fprintf(a.input, "%s\n", mockmodel.JSON(template, values...))
	a.rig.Must(err)
}

// take waits for a message that has a value at a path, and returns each only once.
func (a *App) take(path, value string) (message gjson.Result) {
	a.rig.T.Helper()
	a.rig.Wait(a.cli.Name+" to send "+value, func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		i := slices.IndexFunc(a.heard, func(m gjson.Result) bool { return m.Get(path).Str == value })
		if i < 0 {
			return false
		}
		message = a.heard[i]
		a.heard = slices.Delete(a.heard, i, i+1)
		return true
	})
	return message
}

// Quit closes the CLI's input, as an app does when its window closes.
func (a *App) Quit() { a.rig.Must(a.input.Close()) }

// ClaudeApp is an [App] that has one Claude Code session.
type ClaudeApp struct{ *App }

// StartClaudeApp starts Claude Code as the apps do. env has the variables by which the app names itself.
func (r *Rig) StartClaudeApp(env ...string) ClaudeApp {
	r.T.Helper()
	a := r.startApp(Claude(), env, "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--permission-prompt-tool", "stdio", "--permission-mode", "manual", "--allowedTools", "Bash(cat:*)")
	a.send(`{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}`)
	a.take("type", "control_response")
	return ClaudeApp{App: a}
}

// Prompt starts a turn.
func (a ClaudeApp) Prompt(k mockmodel.Keyword) *mockmodel.Turn {
	turn := a.rig.Model.Turn(k, a.cli.Tools, a.rig.Dir)
	a.send(`{"type":"user","message":{"role":"user","content":%s}}`, turn.Prompt)
	return turn
}

// Approve waits for a request, and allows it.
func (a ClaudeApp) Approve() {
	request := a.take("type", "control_request")
	a.send(`{"type":"control_response","response":{"subtype":"success","request_id":%s,"response":{"behavior":"allow","updatedInput":%s}}}`,
		request.Get("request_id").Str, request.Get("request.input").Value())
}

// AwaitResult waits for the end of a turn.
func (a ClaudeApp) AwaitResult() { a.take("type", "result") }

// CodexApp is an [App] that runs Codex's app-server, which holds any number of threads.
type CodexApp struct{ *App }

// StartCodexApp starts Codex's server for a client with a name. env may have the variable that overrides that.
func (r *Rig) StartCodexApp(client string, env ...string) CodexApp {
	r.T.Helper()
	a := CodexApp{App: r.startApp(Codex(), env, "app-server")}
	a.call("initialize", `{"clientInfo":{"name":%s,"version":"1"}}`, client)
	a.send(`{"method":"initialized"}`)
	return a
}

func (a CodexApp) call(method, params string, values ...any) gjson.Result {
	a.rig.T.Helper()
	a.calls++
	id := fmt.Sprint("call-", a.calls)
	a.send(`{"id":%s,"method":%s,"params":`+params+`}`, append([]any{id, method}, values...)...)
	answer := a.take("id", id)
	if answer.Get("error").Exists() {
		a.rig.T.Fatalf("%s: %s", method, answer.Raw)
	}
	return answer.Get("result")
}

// NewThread opens a conversation in a folder, which is created if need be, and returns its id.
func (a CodexApp) NewThread(dir string) string {
	a.rig.Must(os.MkdirAll(dir, 0o700))
	return a.call("thread/start", `{"cwd":%s,"approvalPolicy":"on-request","sandbox":"workspace-write"}`, dir).Get("thread.id").Str
}

// Prompt starts a turn of a thread in dir.
func (a CodexApp) Prompt(thread, dir string, k mockmodel.Keyword) *mockmodel.Turn {
	turn := a.rig.Model.Turn(k, a.cli.Tools, dir)
	a.call("turn/start", `{"threadId":%s,"input":[{"type":"text","text":%s}]}`, thread, turn.Prompt)
	return turn
}

// AwaitResult waits for the end of a turn.
func (a CodexApp) AwaitResult() { a.take("method", "turn/completed") }

// Approve waits for a request to run a command, and allows it.
func (a CodexApp) Approve() {
	request := a.take("method", "item/commandExecution/requestApproval")
	a.send(`{"id":%s,"result":{"decision":"accept"}}`, request.Get("id").Value())
}
