package providertest

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"agentdeck/providers/proc"
	"agentdeck/providers/providertest/mockmodel"
)

// CLIs lists every way of running an agent that the conformance suite covers.
func CLIs() []*CLI {
	return []*CLI{
		Claude(),
		claudeStatusLine(),
		Codex(),
		codexEmbedded(),
		Copilot(),
		OpenCode(),
		openCodePlugin(),
		OpenCode2(),
		openCode2Plugin(),
		Pi(),
		piExtension(),
		Gemini(),
		geminiHooks(),
		Qwen(),
		OhMyPi(),
		Grok(),
		Kimi(),
		Cline(),
		Crush(),
	}
}

// The values of [CLI.From]. install.sh reads them from the line below a driver's Package.
const (
	CondaForge = "conda-forge"
	// NoScripts is for a package that would rename or move what the person has installed.
	NoScripts = "npm, without scripts"
)

// CLI says how to drive one agent CLI, run in one way.
type CLI struct {
	// Name is the provider's, with a suffix for a variant, as in "codex-embedded".
	Name string
	// Provider is AgentDeck's name for the CLI, and the program's.
	Provider string
	// Package is what npm installs, with the pinned version.
	Package string
	// Runtime is a package that it needs to run, with the pinned version.
	Runtime string
	// From is [CondaForge] for a package that is not npm's, and [NoScripts] for one whose install scripts must not run.
	From string
	// Prefix is a folder below the tools, for a package whose command another package has too.
	Prefix string

	// Configure points the CLI at the rig's model, and returns its variables and arguments.
	// It runs before every start, and must keep what earlier runs left.
	Configure func(r *Rig, o Options) (env, args []string)
	// Ready matches the screen once the CLI takes a prompt, and Dialog when it asks to run a command.
	Ready, Dialog string
	// Load waits for a CLI that shows its prompt before it has finished starting.
	Load Gesture
	// Reopen picks the latest conversation in a CLI that has no flag to resume one.
	Reopen Gesture
	// EndWorker kills a child that does the work, and would go on as an agent if only its parent were killed.
	EndWorker Gesture
	// pasteGuard is how long after a paste the CLI may still take Enter for a line break, with no sign on the screen.
	pasteGuard time.Duration
	// Relayed is set if it runs under agentdeck run, and not in tmux.
	Relayed bool
	// Launcher is set if the program only starts the agent, as its child.
	Launcher bool
	// FailsOnHangup is set if the program may exit with an error when its terminal is closed.
	FailsOnHangup bool
	// Outlives is set if a turn goes on when its terminal's process is killed.
	Outlives bool
	// EndsItsJobs is set if nothing that its commands leave behind outlives it, even when it is killed.
	EndsItsJobs bool
	// BlindWrite is set if nothing says what a written file held before, so that removed lines must be absent.
	BlindWrite bool
	// Integrated has "agentdeck integration install" run first. SavedCost ends an agent, and returns its own figure.
	Integrated bool
	SavedCost  func(*Agent) float64
	// TakeBackPrompt empties the input box of a CLI that puts an interrupted prompt back there, where it is a draft.
	TakeBackPrompt Gesture
	// ForgetsCutTool is set if a reply is never counted when its tool is interrupted.
	ForgetsCutTool bool
	// Uncounted is set if it keeps no total of tokens, so that none may be shown.
	Uncounted bool
	// GoesOnDenied is set if the model is told of a denial, and finishes its turn.
	GoesOnDenied bool
	// RefusesSafe is set if no flag makes it ask, so that SAFE must be refused unless its settings do.
	RefusesSafe bool
	// Unasked is a call by which such a CLI would make a file with no dialog, but for those settings.
	Unasked func(path string) mockmodel.Call
	// NamesConversations is set if it has the model name a live conversation.
	NamesConversations bool
	// HidesRefusals is set if a headless run leaves refused calls out of its events.
	HidesRefusals bool

	// Untold lists the failures of which the CLI keeps no status and no error type.
	Untold []mockmodel.Failure
	// UntoldInTasks is set if it gives only a message for any failure when it has no terminal.
	UntoldInTasks bool
	// Endless lists the failures that it retries for as long as they last.
	Endless []mockmodel.Failure
	// HidesRetries is set if neither its files nor its screen tell of a retry.
	HidesRetries bool
	// TellsWindows is set if it keeps a window that is used up, with the time of its reset.
	TellsWindows bool

	Tools mockmodel.Tools
	// Activity is the tool name that AgentDeck should show for a shell command.
	Activity string

	// The gestures wait for their dialog, and then press keys.
	Approve, Deny, Answer, AnswerLater, Interrupt, Clear Gesture
	// DenyKey closes an approval with no answer, in a CLI where Escape does not.
	DenyKey string
	// ReviewsAnswers is set if an answer must be submitted in a second dialog.
	ReviewsAnswers bool
	// AnsweredBlue is how the model is told of that answer, in JSON, by a CLI whose screen does not show it.
	AnsweredBlue string
	// BeforeAsk and AfterAsk enter and leave a mode that questions need.
	BeforeAsk, AfterAsk Gesture

	// Except names the scenarios that do not apply, each with the reason.
	Except map[string]string
	// Evidence is what a recording keeps.
	Evidence Evidence

	// habits changes the usual [Habits] into the CLI's.
	habits func(*Habits)
	// careless has the configured CLI never ask, and returns any variables that this takes.
	careless func(*Rig) (env []string)
	// careful takes that back, step by step.
	careful []func(*Rig)
	naming  []NamingCommand
}

// Gesture is something that a person does in the CLI's pane.
type Gesture func(*Agent)

// press returns the gesture of pressing keys once the screen matches a pattern.
func press(pattern string, keys ...string) Gesture {
	return func(a *Agent) {
		a.WaitFor(pattern)
		a.Keys(keys...)
	}
}

// enter returns the gesture of submitting a line, such as a slash command.
func enter(line string) Gesture { return func(a *Agent) { a.Submit(line) } }

// Evidence says where a CLI leaves what its provider reads. Paths are patterns below the home folder.
type Evidence struct {
	// Files are replayed in this order, so a status file comes after the log that it sums up.
	// One that ends in .db or .sqlite is a database.
	Files []string
	// Ancestor is the provider whose package reads them, if that is not the CLI's own.
	Ancestor string
	// OfWorker is set if they name a process below the agent's, which a replay takes for the agent.
	OfWorker bool
	// OfTerminal is set if they name the process that leads the agent's terminal.
	OfTerminal bool
	// ResumeArgs are the arguments by which the provider knows a resumed session, if it reads any.
	ResumeArgs []string
	// Unread lists words of the provider's that also name a table which it never reads.
	Unread []string
	// WholeSeconds is set if its files have no finer times.
	WholeSeconds bool
	// Socket is a Unix socket that speaks JSON-RPC over WebSocket. Greet opens
	// a connection to it, and QueryAll asks all that the provider might.
	Socket          string
	Greet, QueryAll func(call Caller)
	// Subject lists the paths in a message that say what it is about, as in "params.id".
	Subject string
}

// Caller makes a JSON-RPC call and returns the result. With no params it sends a notification.
type Caller func(method string, params []byte) (result []byte)

// Version is the pinned version.
func (c *CLI) Version() string { return c.Package[strings.LastIndex(c.Package, "@")+1:] }

// Agent is a real CLI that is running.
type Agent struct {
	Terminal
	CLI *CLI
	// interrupted is when OpenCode was last interrupted.
	interrupted time.Time
}

// Start runs a real CLI against the rig's model. In a pane, it waits for the prompt.
func (r *Rig) Start(cli *CLI, o Options) *Agent {
	r.T.Helper()
	program := r.installed(cli)
	o.Dir = cmp.Or(o.Dir, r.Dir)
	if cli.Relayed {
		r.HideTmux()
		o.Inside = r.UnderRelay()
	}
	env, args := cli.Configure(r, o)
	argv := append([]string{program}, args...)
	if o.ContainerTerminal {
		argv = []string{"script", "-qc", "exec " + quote(argv...), "/dev/null"}
	}
	if o.Container {
		argv = r.contain(argv)
	}
	a := &Agent{Terminal: r.launch(o, env, argv), CLI: cli}
	if o.Container {
		a.PID = r.awaitContained(a.PID)
	}
	if a.Pane != "" {
		a.WaitFor(cli.Ready)
		if cli.Load != nil {
			cli.Load(a)
		}
		if o.Resume && cli.Reopen != nil {
			cli.Reopen(a)
		}
	}
	a.passLauncher()
	return a
}

// passLauncher moves the pid from a program that only starts the agent, to the agent.
func (a *Agent) passLauncher() {
	if !a.CLI.Launcher {
		return
	}
	a.rig.Wait("the launcher's child", func() bool { return len(proc.Children(a.PID)) > 0 })
	a.PID = proc.Children(a.PID)[0]
}

// Version returns what the installed CLI prints for --version.
func (r *Rig) Version(cli *CLI) string {
	r.T.Helper()
	out, err := r.Command(r.installed(cli), "--version").Output()
	r.Must(err)
	return strings.TrimSpace(string(out))
}

func (r *Rig) installed(cli *CLI) (program string) {
	r.T.Helper()
	if !isolated() {
		r.T.Fatal("a real CLI runs only in isolation; TestMain must call providertest.MainIsolated")
	}
	program = filepath.Join(Tools(), cli.Prefix, "bin", cli.Provider)
	if _, err := os.Stat(program); err != nil {
		r.T.Fatalf("%s is not installed; run make conformance-tools, or set %s", program, toolsEnv)
	}
	if cli.Prefix != "" && !r.exists("../bin/"+cli.Provider) { // its commands go first on the rig's PATH
		commands, err := os.ReadDir(filepath.Dir(program))
		r.Must(err)
		for _, command := range commands {
			r.Must(os.Symlink(filepath.Join(filepath.Dir(program), command.Name()), r.path("bin", command.Name())))
		}
	}
	return program
}

// Turn prepares the model for a prompt, which is the caller's to type.
func (a *Agent) Turn(k mockmodel.Keyword) *mockmodel.Turn {
	return a.rig.Model.Turn(k, a.CLI.Tools, a.Dir)
}

// Prompt starts a turn.
func (a *Agent) Prompt(k mockmodel.Keyword) *mockmodel.Turn {
	a.rig.T.Helper()
	turn := a.Turn(k)
	a.Submit(turn.Prompt)
	return turn
}

// Submit enters a line. It is pasted, and seen to have arrived, because CLIs
// take an Enter within a burst of keys for a line break.
func (a *Agent) Submit(line string) {
	a.rig.T.Helper()
	a.Type(line)
	a.Keys("Enter")
}

// Type is [Agent.Submit] without the Enter.
func (a *Agent) Type(line string) {
	a.rig.T.Helper()
	a.rig.Tmux("set-buffer", "--", line, ";", "paste-buffer", "-d", "-p", "-t", a.pane())
	a.WaitFor(regexp.QuoteMeta(line))
	time.Sleep(a.CLI.pasteGuard)
}

// exists reports whether a file below the home folder does.
func (r *Rig) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(r.Home, name))
	return err == nil
}

// call returns a tool call whose arguments are a [mockmodel.JSON] template.
func call(name, args string, values ...any) mockmodel.Call {
	return mockmodel.Call{Name: name, Args: mockmodel.JSON(args, values...)}
}
