package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// Integration implements [provider.Integrator]. No hook tells an error from a
// finished turn, and none fires on Esc, so the transcript still judges those.
func (*gemini) Integration(s provider.Site) provider.Integration {
	return provider.Integration{
		Adds:       message.Phrase("every approval in a plain terminal, and exact numbers for several in one folder"),
		Then:       message.Phrase("Restart any Gemini CLI that is running. It runs hooks only in folders that you trust."),
		Path:       filepath.Join(s.Home, "settings.json"),
		Hooks:      []string{"SessionStart", "BeforeAgent", "Notification", "AfterTool"},
		HookName:   "AgentDeck",
		PowerShell: true,
	}
}

// applyHook takes in the hook that caused this look, if one did. Any hook after a dialog's withdraws that.
func (w *watcher) applyHook(n *report.Note) {
	if n == nil {
		return
	}
	w.locator.adopt(n)
	// A title says the same, and unlike a hook it also says when the dialog is answered.
	if w.title.States == 0 {
		w.out.Post(session.Update{Claims: []session.Claim{n.Claim()}})
		w.approval = nil
		if n.States.Has(session.NeedsApproval) {
			w.approval = &approval{opened: n.At, commands: shellCommands(w.pid)}
		}
	}
}

// approval is a dialog that only a hook has told of. No hook says when it is answered.
type approval struct {
	opened time.Time
	// commands are those that ran already.
	commands []int
}

// commandStart begins each shell command that the model asks for, and no hook's.
const commandStart = "shopt -u promptvars"

// shellCommands lists the shell commands that a worker is running for the model.
func shellCommands(worker int) []int {
	return slices.DeleteFunc(proc.Children(worker), func(pid int) bool {
		return !slices.ContainsFunc(proc.Args(pid), func(arg string) bool { return strings.HasPrefix(arg, commandStart) })
	})
}

// watchApproval withdraws the dialog once a new command runs, which it can do only when approved.
// The start of a process gives no event, so it looks at growing intervals of 1 to 10 s while the dialog stands.
func (w *watcher) watchApproval(now time.Time) (recheck time.Time) {
	if w.approval == nil || w.shown == nil || !w.shown.main.turn.Open() {
		return time.Time{}
	}
	if _, err := proc.Stat(w.pid); err != nil {
		return time.Time{}
	}
	isNew := func(pid int) bool { return !slices.Contains(w.approval.commands, pid) }
	if !slices.ContainsFunc(shellCommands(w.pid), isNew) {
		wait := min(max(now.Sub(w.approval.opened)/20, time.Second), 10*time.Second)
		return now.Add(wait)
	}
	w.approval = nil
	w.out.Post(session.Update{Claims: []session.Claim{{Source: session.Report, At: now, Once: true, Why: "the command has started"}}})
	return time.Time{}
}

// adopt takes a hook's word for which chat the process shows. A subagent's has another kind of name.
func (l *locator) adopt(n *report.Note) {
	m := chatName().FindStringSubmatch(filepath.Base(n.Transcript))
	if m == nil {
		return
	}
	l.project = project(filepath.Dir(filepath.Dir(n.Transcript)))
	l.named = true
	clear(l.contenders)
	path := n.Transcript
	if l.resumes && n.Event == "SessionStart" { // it fires before the old chat has been loaded
		path = cmp.Or(l.project.usedChat(m[2]).path, path)
	}
	if l.current.path == path {
		return
	}
	l.current = chat{path: path, short: m[2], from: n.At, to: n.At}
	if l.first.path == "" || n.Event != "SessionStart" {
		l.first = l.current
	}
	if n.Event == "SessionStart" {
		l.followed = n.At
	}
}

// usedChat returns the one chat of a session that has had a turn, or the zero chat.
func (p project) usedChat(id string) chat {
	other := func(c chat) bool { return !strings.HasPrefix(id, c.short) || unused(c) }
	return only(slices.DeleteFunc(p.list(time.Time{}), other))
}
