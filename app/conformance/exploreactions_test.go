//go:build conformance

package conformance

import (
	"regexp"
	"slices"
	"time"

	"agentdeck/app/conformance/oracle"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// action is one thing that people do. It acts on the real CLI or on AgentDeck, and tells the oracle.
type action struct {
	name string
	// weight is its share of the lots among the actions that are possible.
	weight   int
	possible condition
	do       func(*explorer)
	// watch is for an action after which it must be shown that nothing more happens.
	watch time.Duration
}

// longestQueue keeps a run from spending its steps on a queue that only grows.
const longestQueue = 2

var actions = []*action{
	{name: "say", weight: 4, possible: resting, do: submit(mockmodel.Say)},
	{name: "slow", weight: 4, possible: resting, do: submit(mockmodel.Slow)},
	{name: "tool", weight: 2, possible: resting, do: submit(mockmodel.Tool)},
	{name: "bash", weight: 3, possible: resting, do: submit(mockmodel.Bash)},
	{name: "ask", weight: 1, possible: all(resting, asksInAnyMode), do: submit(mockmodel.Ask)},
	{name: "fail", weight: 1, possible: resting, do: submit(mockmodel.Fail)},
	{name: "ahead-say", weight: 2, possible: canTypeAhead, do: typeAhead(mockmodel.Say), watch: dwell},
	{name: "ahead-slow", weight: 2, possible: canTypeAhead, do: typeAhead(mockmodel.Slow), watch: dwell},
	{name: "finish", weight: 6, possible: working, do: (*explorer).finish},
	{name: "escape", weight: 3, possible: working, do: (*explorer).escape, watch: dwell},
	{name: "approve", weight: 5, possible: during(oracle.Approving), do: (*explorer).approve},
	{name: "deny", weight: 4, possible: during(oracle.Approving), do: (*explorer).deny, watch: dwell},
	{name: "answer", weight: 8, possible: during(oracle.Asking), do: (*explorer).answer},

	{name: "shell", weight: 3, possible: all(resting, hasShell), do: (*explorer).shell, watch: dwell},
	{name: "compact", weight: 6, possible: all(resting, finished(2), hasCompact), do: (*explorer).compact, watch: dwell},
	{name: "end", weight: 6, possible: inShellOrCompact, do: (*explorer).end, watch: dwell},
	{name: "queue-and-end", weight: 4, possible: canQueueInShellOrCompact, do: (*explorer).queueAndEnd},
	{name: "clear", weight: 2, possible: all(resting, finished(1)), do: (*explorer).clear, watch: dwell},
	{name: "rewind", weight: 6, possible: all(resting, finished(2), hasRewind), do: (*explorer).rewind},
	{name: "fork", weight: 2, possible: all(resting, finished(1), hasFork), do: (*explorer).fork, watch: dwell},
	{name: "resume", weight: 2, possible: all(resting, finished(1), emptyQueue), do: (*explorer).resume, watch: dwell},

	{name: "ctrl-z", weight: 1, possible: canSuspend, do: (*explorer).suspend},
	{name: "fg", weight: 6, possible: suspended, do: (*explorer).foreground, watch: dwell},
	{name: "small", weight: 1, possible: resizableTo(70), do: resize(70, 24), watch: dwell},
	{name: "large", weight: 1, possible: resizableTo(150), do: resize(150, 45), watch: dwell},

	{name: "queue-say", weight: 2, possible: canQueue, do: queue(mockmodel.Say), watch: dwell},
	{name: "queue-slow", weight: 1, possible: canQueue, do: queue(mockmodel.Slow), watch: dwell},
	{name: "queue-bash", weight: 1, possible: canQueue, do: queue(mockmodel.Bash), watch: dwell},
	{name: "continue", weight: 2, possible: during(oracle.Resting, oracle.Working), do: (*explorer).pressContinue, watch: dwell},
	{name: "interrupt", weight: 3, possible: canInterrupt, do: (*explorer).interrupt, watch: dwell},
	{name: "restart", weight: 2, possible: all(), do: (*explorer).restart, watch: dwell},
	{name: "finish-unwatched", weight: 1, possible: all(working, nothingAhead), do: (*explorer).finishUnwatched, watch: dwell},
}

// condition reports whether an action is possible now.
type condition func(*explorer) bool

func all(conditions ...condition) condition {
	return func(e *explorer) bool {
		return !slices.ContainsFunc(conditions, func(holds condition) bool { return !holds(e) })
	}
}

func during(phases ...oracle.Phase) condition {
	return func(e *explorer) bool { return !e.oracle.Suspended() && slices.Contains(phases, e.oracle.Phase()) }
}

func finished(turns int) condition {
	return func(e *explorer) bool { return e.oracle.Finished() >= turns }
}

func resizableTo(columns int) condition {
	return func(e *explorer) bool { return e.columns != columns }
}

var (
	resting          = during(oracle.Resting)
	working          = during(oracle.Working)
	inShellOrCompact = during(oracle.Compacting, oracle.Shelling)
)

func suspended(e *explorer) bool     { return e.oracle.Suspended() }
func emptyQueue(e *explorer) bool    { return e.oracle.Queued() == 0 }
func roomInQueue(e *explorer) bool   { return e.oracle.Queued() < longestQueue }
func nothingAhead(e *explorer) bool  { return e.oracle.Ahead() == nil }
func asksInAnyMode(e *explorer) bool { return e.cli.BeforeAsk == nil && e.cli.Tools.Ask != nil }
func hasShell(e *explorer) bool      { return e.habits.Shell != nil }
func hasCompact(e *explorer) bool    { return e.habits.Compact != nil }
func hasRewind(e *explorer) bool     { return e.habits.Rewind != nil }
func hasFork(e *explorer) bool       { return e.habits.Fork != nil }
func canTypeAhead(e *explorer) bool  { return working(e) && nothingAhead(e) && e.habits.TypeAhead != "" }

// canQueue leaves shell commands and compactions to "queue-and-end", because a CLI may take a prompt during one or only after it.
func canQueue(e *explorer) bool { return roomInQueue(e) && !inShellOrCompact(e) }

// canQueueInShellOrCompact leaves out a race with two right ends. A CLI that keeps a command's output takes a prompt
// while that runs, and asks the model a second time if the command ends within the turn.
func canQueueInShellOrCompact(e *explorer) bool {
	races := e.habits.KeptShellOutput != nil && e.oracle.Phase() == oracle.Shelling
	return inShellOrCompact(e) && roomInQueue(e) && !races
}

// canInterrupt leaves out a race with two right ends. A CLI may begin the prompt that was typed
// ahead, and the mock's instant reply may then finish that turn before it is interrupted too.
func canInterrupt(e *explorer) bool {
	races := e.habits.TakesAheadOnInterrupt && !nothingAhead(e) && e.oracle.Ahead().Keyword == mockmodel.Say
	return working(e) && !races
}

func canSuspend(e *explorer) bool {
	if e.habits.Suspend == nil {
		return false
	}
	return resting(e) || working(e) && !e.habits.SuspendsOnlyAtRest || e.habits.SuspendsInDialog && during(oracle.Approving)(e)
}

func (e *explorer) newPrompt(k mockmodel.Keyword) *oracle.Prompt {
	return &oracle.Prompt{Turn: e.real.Turn(k), Keyword: k}
}

func submit(k mockmodel.Keyword) func(*explorer) {
	return func(e *explorer) {
		p := e.newPrompt(k)
		e.habits.Submit(e.real, p.Prompt)
		e.oracle.Submit(p)
	}
}

func typeAhead(k mockmodel.Keyword) func(*explorer) {
	return func(e *explorer) {
		p := e.newPrompt(k)
		e.real.Type(p.Prompt)
		e.real.Keys(e.habits.TypeAhead)
		e.real.WaitFor(e.habits.LinedUp)
		e.oracle.TypeAhead(p)
	}
}

func (e *explorer) finish() {
	e.oracle.Current().Release()
	e.oracle.Finish()
}

// escape interrupts with the CLI's own key.
func (e *explorer) escape() {
	e.cutTurn()
	e.cli.Interrupt(e.real)
	ahead := e.oracle.Ahead()
	if ahead != nil && e.habits.TakesAheadOnInterrupt {
		e.oracle.SkipAhead()
		return
	}
	e.oracle.Stop()
	e.dropAhead(ahead)
}

// interrupt is AgentDeck's Interrupt.
func (e *explorer) interrupt() {
	e.cutTurn()
	ahead := e.oracle.Ahead()
	e.control("Interrupted", "interrupt")
	e.real.NoteInterrupt()
	gesture(e.real, e.cli.TakeBackPrompt)
	e.oracle.Interrupt()
	e.dropAhead(ahead)
}

// cutTurn comes before an interrupt.
func (e *explorer) cutTurn() {
	time.Sleep(dwell) // nothing shows that the CLI has taken in the start of the reply
	if e.cli.ForgetsCutTool {
		e.oracle.Unrecorded()
	}
}

// dropAhead empties the input box, to which a CLI may have returned what was typed ahead.
func (e *explorer) dropAhead(ahead *oracle.Prompt) {
	if ahead != nil {
		e.awaitAgreement()
		e.real.EmptyBox()
	}
}

func (e *explorer) approve() {
	e.cli.Approve(e.real)
	e.awaitApprovalGone()
	e.oracle.Finish()
}

func (e *explorer) deny() {
	e.cli.Deny(e.real)
	e.awaitApprovalGone()
	if e.cli.GoesOnDenied {
		e.oracle.Finish()
		return
	}
	e.oracle.Stop()
}

// awaitApprovalGone waits for an answered approval to leave the screen, and tells the oracle if it is slow to.
func (e *explorer) awaitApprovalGone() {
	dialog := regexp.MustCompile(e.cli.Dialog)
	answered := time.Now()
	e.real.Await("the approval to go", func() bool {
		late := time.Since(answered) > oracle.DialogLag
		shown := dialog.MatchString(e.real.Screen())
		if shown && late {
			e.rig.T.Log("the CLI is slow to take its approval off the screen")
			e.oracle.ApprovalStays()
		}
		return late || !shown
	})
}

func (e *explorer) answer() {
	e.cli.Answer(e.real)
	e.oracle.Finish()
}

func (e *explorer) shell() {
	command := e.rig.Model.Command(e.real.Dir)
	e.habits.Shell(e.real, command.Prompt)
	e.real.Await("the shell command to start", command.Held)
	e.oracle.Shell()
	e.shellSent = e.rig.Model.Expect(command.Prompt)
	e.endShellOrCompact = func() {
		reply := e.replyTo(e.habits.ShellOutput)
		command.Release()
		if e.habits.AfterShell != nil {
			e.habits.AfterShell(e.real)
		}
		e.oracle.EndShellOrCompact(reply)
		e.awaitRest()
	}
}

// replyTo returns the turn that answers a request of the CLI's own, or nil if there are no words for one.
func (e *explorer) replyTo(words *regexp.Regexp) *oracle.Prompt {
	if words == nil {
		return nil
	}
	reply := e.newPrompt(mockmodel.Say)
	e.rig.Model.Assign(mockmodel.Alias{Words: words}, reply.Turn)
	return reply
}

func (e *explorer) compact() {
	keptShell := e.shellSent != nil && !e.shellSent()
	summary := e.real.Turn(mockmodel.Slow).Closing(e.habits.Summary)
	e.rig.Model.Assign(e.habits.SummaryRequest, summary)
	e.oracle.Overlook(summary)
	e.habits.Compact(e.real)
	e.real.Await("the request for a summary", summary.Held)
	e.oracle.Compact()
	if e.habits.CountsSummary {
		e.oracle.Spend(summary)
	}
	e.endShellOrCompact = func() {
		var reply *oracle.Prompt
		if keptShell {
			reply = e.replyTo(e.habits.KeptShellOutput)
		}
		summary.Release()
		e.oracle.EndShellOrCompact(reply)
		e.awaitRest()
		e.rig.Model.Assign(e.habits.SummaryRequest, nil)
		e.rig.Model.Assign(mockmodel.Alias{Words: e.habits.KeptShellOutput}, nil)
	}
}

// awaitRest waits out what only the screen shows the end of, unless another turn follows it.
func (e *explorer) awaitRest() {
	e.awaitAgreement()
	if resting(e) {
		e.real.WaitForRest()
	}
}

func (e *explorer) end() { e.endShellOrCompact() }

func (e *explorer) queueAndEnd() {
	queue(mockmodel.Say)(e)
	e.end()
}

func (e *explorer) clear() {
	e.habits.Clear(e.real)
	e.real.WaitForRest()
	e.oracle.Clear()
	e.shellSent = nil
	e.revealSwitch()
}

func (e *explorer) rewind() {
	e.habits.Rewind(e.real)
	e.oracle.Rewind()
	if e.habits.DeletesRewound {
		e.oracle.DeleteRewound()
	}
	e.shellSent = nil // a command that came after the prompt goes with it
	e.real.WaitForRest()
	time.Sleep(2 * dwell) // a CLI puts the prompt back into its box last, and with no other sign
	e.real.EmptyBox()
	e.real.WaitForRest()
	e.real.Keys("BSpace") // a shell command comes back with its mode
	e.real.WaitForRest()
}

func (e *explorer) fork() {
	e.habits.Fork(e.real)
	e.real.WaitForRest()
	e.oracle.Fork()
	e.shellSent = nil
	e.revealSwitch()
}

// resume quits the CLI, and starts it again on the same conversation.
func (e *explorer) resume() {
	if e.habits.ResumeHint != nil {
		resize(150, 45)(e) // the hint must fit on a line
	}
	e.habits.Quit(e.real)
	e.oracle.Quit()
	e.judge(0)
	options := providertest.Options{Resume: true}
	if hint := e.habits.ResumeHint; hint != nil {
		e.real.WaitFor(hint.String())
		hints := hint.FindAllStringSubmatch(e.real.Screen(), -1)
		options.Conversation = hints[len(hints)-1][1]
	}
	e.real.Close()
	e.launch(options)
	e.columns = 0
	e.oracle.Resume()
	e.revealSwitch()
}

// revealSwitch gives a prompt to a CLI that leaves no trace of another conversation until then.
func (e *explorer) revealSwitch() {
	if e.habits.SwitchesSilently {
		submit(mockmodel.Say)(e)
	}
}

func (e *explorer) suspend() {
	e.habits.Suspend(e.real)
	e.oracle.Suspend()
}

func (e *explorer) foreground() {
	e.real.Foreground()
	e.oracle.Foreground()
}

func resize(columns, rows int) func(*explorer) {
	return func(e *explorer) {
		e.real.Resize(columns, rows)
		e.columns = columns
	}
}

func queue(k mockmodel.Keyword) func(*explorer) {
	return func(e *explorer) {
		p := e.newPrompt(k)
		e.control("", "queue", p.Prompt)
		e.oracle.Queue(p)
	}
}

var continueText = mockmodel.Alias{Words: regexp.MustCompile(`(?m)^continue ?$`)}

func (e *explorer) pressContinue() {
	if working(e) && e.oracle.ContinueQueued() {
		e.control("Already", "continue")
		return
	}
	p := e.newPrompt(mockmodel.Say)
	p.Continue = true
	e.rig.Model.Assign(continueText, p.Turn)
	e.control("", "continue")
	e.oracle.Continue(p)
}

// control runs one of AgentDeck's commands on the session. It must succeed, and print the given words.
func (e *explorer) control(words, command string, args ...string) {
	(&desk{stage: e.stage, id: e.id}).says(words, command, args...)
}

func (e *explorer) restart() {
	e.stopDeck()
	e.watch()
	e.oracle.Restart()
}

func (e *explorer) finishUnwatched() {
	e.stopDeck()
	e.oracle.Current().Release()
	e.real.WaitForRest()
	e.watch()
	e.oracle.FinishUnwatched()
}

// stopDeck kills AgentDeck, once all that it has said is judged.
func (e *explorer) stopDeck() {
	e.judge(dwell) // it stores an event a moment after it has shown it
	e.searchForText()
	e.deck.stop()
}
