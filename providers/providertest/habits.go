package providertest

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"agentdeck/core/testwait"
	"agentdeck/providers/providertest/mockmodel"
)

// Habits are what people do in a CLI besides prompting it and answering its dialogs. One that it lacks is zero.
type Habits struct {
	// Submit enters a prompt at rest.
	Submit func(a *Agent, prompt string)
	// TypeAhead is the key that lines a prompt up behind the running turn, and LinedUp matches the screen then.
	TypeAhead, LinedUp string
	// TakesAheadOnInterrupt is set if the CLI's own interrupt begins that prompt.
	TakesAheadOnInterrupt bool
	// DelayPrompt has a hook hold the next prompt up, before the CLI records it.
	DelayPrompt Gesture

	// OneOff are the arguments before a prompt that is run with no terminal.
	OneOff []string

	// Menus open its lists of models and of conversations.
	Menus []Gesture

	// Shell starts the person's own command, and AfterShell returns to the prompt once that may end.
	Shell      func(a *Agent, command string)
	AfterShell Gesture
	// ShellOutput is set if the CLI has the model answer the command's output, and matches that request.
	ShellOutput *regexp.Regexp
	// KeptShellOutput is the same for a CLI that keeps the output for the next prompt, or has it answered after a compaction.
	KeptShellOutput *regexp.Regexp

	Compact Gesture
	// SummaryRequest is in its request for a compaction.
	SummaryRequest mockmodel.Alias
	// CountsSummary is set if the CLI records the tokens of a compaction.
	CountsSummary bool
	// Summary is what the model must answer, if the CLI refuses a summary of another form.
	Summary string

	// DeletesRewound is set if only the conversation's total, which has its title's tokens too, keeps what a rewind took back.
	DeletesRewound bool

	// Rewind goes back by one prompt, and Fork goes on in a copy of the conversation.
	Rewind, Fork, Clear, Quit Gesture
	// ResumeHint matches the ids that the CLI prints as it quits, the newest last. It is for one that may continue another.
	ResumeHint *regexp.Regexp
	// SwitchesSilently is set if the CLI records nothing of a new or resumed conversation until its first prompt.
	SwitchesSilently bool

	// ReachGoal is the call by which the model says that the person's /goal is met.
	ReachGoal mockmodel.Call

	// Suspend is Ctrl-Z. SuspendsInDialog is set if an approval lets that key through.
	Suspend          Gesture
	SuspendsInDialog bool
	// SuspendsOnlyAtRest is set if the CLI ignores that key during a turn.
	SuspendsOnlyAtRest bool
}

// Habits returns what people can do in the CLI.
func (c *CLI) Habits() Habits {
	h := Habits{
		Submit: (*Agent).Submit, Shell: shellMode, Suspend: suspend,
		Compact: command("/compact"), Clear: command("/clear"), Quit: command("/exit"),
		Menus: []Gesture{openMenu("/model"), openMenu("/resume")}, OneOff: []string{"-p"},
		SummaryRequest: mockmodel.Alias{Words: regexp.MustCompile(`(?i)summar|snapshot`), Side: true},
	}
	if c.habits != nil {
		c.habits(&h)
	}
	switch c.Provider {
	case "claude":
		h.TypeAhead = "Enter"
		h.LinedUp = `Queued|edit queued messages`
		h.TakesAheadOnInterrupt = true
		h.ShellOutput = regexp.MustCompile(`<bash-stdout>`)
		h.Rewind = steps(command("/rewind"), choose(`\(current\)`, "Up", "Enter"), confirm(`1\. Restore conversation`))
		h.Fork = command("/branch")
	case "codex":
		h.TypeAhead = "Tab"
		h.LinedUp = `Queued follow-up`
		h.CountsSummary = true
		h.Rewind = steps(choose(`›`, "Escape"), choose(`esc again`, "Escape"), choose(`Browsing|to edit message`, "Enter"))
		h.Fork = command("/fork")
		h.Quit = command("/quit")
		h.ReachGoal = codexReachGoal()
	case "copilot":
		h.TypeAhead = "C-q"
		h.LinedUp = `Queued \(1\)`
		h.CountsSummary = true
		h.Rewind = steps(command("/rewind"), choose(`Rewind to a previous`, "Enter"), choose(`Conversation only`, "Enter"),
			choose(`(?m)^[┃❯] \S.*\n[╹─]`)) // the prompt comes back into the box last
		h.Fork = command("/fork")
		h.Quit = steps(choose(`/ commands`, "C-c"), press(`again to exit`, "C-c")) // after a fork, /exit leaves only that
		// It closes a fork and its parent together, and --continue takes whichever was last.
		h.ResumeHint = regexp.MustCompile(`--resume=([0-9a-f-]{36})`)
	case "gemini":
		h.Submit = submitToGemini
		h.TypeAhead = "Enter"
		h.LinedUp = `Queued \(`
		h.TakesAheadOnInterrupt = true
		h.AfterShell = leaveGeminiShell
		h.Suspend = suspendGemini
		h.Compact = command("/compress")
		h.Quit = command("/quit")
		h.Rewind = steps(command("/rewind"), choose(`Stay at current`, "Up", "Enter"), choose(`1\. Rewind conversation`, "Enter"))
	case "opencode":
		h.DeletesRewound = c.Prefix != "" // version 2
		h.TypeAhead = "Enter"
		h.LinedUp = `QUEUED`
		h.CountsSummary = true
		h.Rewind = steps(press(`ctrl\+p`, "C-x", "u"), choose(`messages? reverted`))
		h.Fork = steps(command("/fork"), choose(`Full session`, "Enter"))
		h.Clear = c.Clear
		if c.Prefix != "" { // version 2 shows what is typed ahead as it does any prompt
			h.LinedUp = `esc interrupt`
			h.TakesAheadOnInterrupt = true
			h.Rewind = press(`╹▀`, "C-x", "u")
			h.KeptShellOutput = regexp.MustCompile(`shell command was executed by the user`)
			h.Summary = "## Objective\n- Mock summary."
		}
	case "pi":
		h.TypeAhead = "M-Enter"
		h.LinedUp = `Follow-up:`
		h.CountsSummary = true
		h.Rewind = steps(command("/tree"), choose(`\(\d+/\d+\)`, "Up", "Enter"), choose(`No summary`, "Enter"))
		h.Fork = command("/clone")
		h.Clear = command("/new")
		h.Quit = command("/quit")
		h.SwitchesSilently = !c.Integrated
	}
	return h
}

// steps returns the gesture of making others in turn.
func steps(gestures ...Gesture) Gesture {
	return func(a *Agent) {
		for _, gesture := range gestures {
			gesture(a)
		}
	}
}

// choose returns the gesture of pressing keys in a menu, each once the screen has come to rest.
func choose(menu string, keys ...string) Gesture {
	return func(a *Agent) {
		a.WaitFor(menu)
		for _, key := range keys {
			a.WaitForRest()
			a.Keys(key)
		}
	}
}

// command returns the gesture of entering a slash command, which may be on the screen already from an earlier time.
func command(line string) Gesture {
	return func(a *Agent) {
		a.WaitForRest()
		a.changeScreen(func() { a.Type(line) })
		a.WaitForRest()
		a.changeScreen(func() { a.Keys("Enter") })
	}
}

// openMenu is [command] for a screen that need never come to rest.
func openMenu(line string) Gesture {
	return func(a *Agent) {
		a.Type(line)
		time.Sleep(2 * stillFor)
		a.Keys("Enter")
	}
}

func shellMode(a *Agent, line string) {
	a.WaitForRest()
	a.changeScreen(func() { a.Keys("!") })
	a.Submit(line)
}

// submitToGemini sends Enter again if Gemini, short of CPU time, took it for a line break in the paste.
func submitToGemini(a *Agent, prompt string) {
	inBox := regexp.MustCompile(regexp.QuoteMeta(prompt) + ` *\n( *\n)?▀+\n workspace`)
	a.Submit(prompt)
	a.Await("the prompt to leave the input box", func() bool {
		m := inBox.FindStringSubmatch(a.Screen())
		if m != nil && m[1] != "" {
			a.changeScreen(func() { a.Keys("BSpace") })
			time.Sleep(a.CLI.pasteGuard)
			a.Keys("Enter")
		}
		return m == nil
	})
}

func leaveGeminiShell(a *Agent) {
	a.Await("the shell command to end", func() bool { return !strings.Contains(a.Screen(), "esc to cancel") })
	choose(`shell mode enabled`, "Escape")(a)
}

// changeScreen does something, and waits until the screen shows it.
func (a *Agent) changeScreen(do func()) {
	a.rig.T.Helper()
	before := a.Screen()
	do()
	a.Await("a change", func() bool { return a.Screen() != before })
}

// Await is [Rig.Wait], and shows the screen if it gives up.
func (a *Agent) Await(what string, done func() bool) {
	a.rig.T.Helper()
	if !testwait.Eventually(done) {
		a.rig.T.Fatalf("gave up waiting for %s on this screen:\n%s", what, a.Screen())
	}
}

// stillFor is longer than a frame of any CLI's spinner.
const stillFor = 400 * time.Millisecond

// WaitForRest waits until the screen has stopped changing.
func (a *Agent) WaitForRest() {
	a.rig.T.Helper()
	var last string
	var since time.Time
	a.Await("a pause", func() bool {
		if screen := a.Screen(); screen != last {
			last = screen
			since = time.Now()
		}
		return time.Since(since) > stillFor
	})
}

// tallestReturn is the most lines that a CLI puts back into its input box: Gemini's account of a shell command.
const tallestReturn = 10

// EmptyBox removes what the CLI has put back into its input box.
func (a *Agent) EmptyBox() {
	a.WaitForRest()
	a.Keys("C-e", "C-u")
	a.Keys(slices.Repeat([]string{"BSpace", "C-u"}, tallestReturn-1)...)
}

func suspend(a *Agent) {
	a.Keys("C-z")
	a.Await("the shell to take the terminal back", a.atShell)
}

// geminiUndoLimit is how many edits of its input box Gemini can undo.
const geminiUndoLimit = 100

// suspendGemini first undoes all typing, since Ctrl-Z undoes too, and could leave an earlier line in the box.
func suspendGemini(a *Agent) {
	a.Keys(slices.Repeat([]string{"M-z"}, geminiUndoLimit)...)
	a.Await("the shell to take the terminal back", func() bool {
		a.Keys("C-z")
		return a.atShell()
	})
}

// Foreground is fg. It returns once the CLI has drawn its screen again.
func (a *Agent) Foreground() {
	a.rig.T.Helper()
	a.Keys("clear; fg", "Enter")
	a.Await("the CLI to take the terminal", func() bool { return !a.atShell() })
	a.Await("the CLI to draw", func() bool { return strings.Count(strings.TrimSpace(a.Screen()), "\n") > 2 })
}

func (a *Agent) atShell() bool {
	return a.rig.Tmux("display", "-p", "-t", a.pane(), "#{pane_current_command}") == "sh"
}
