//go:build !darwin || cgo

package sessions

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/deck"
	"agentdeck/core/history"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// maxMarks is how many marks a row has room for.
const maxMarks = 3

// maxActivity keeps a tool's long name from crowding out the title.
const maxActivity = 14

// maxName keeps a long folder or branch from crowding out the figures.
const maxName = 24

// face is all that a row shows. Two that are equal look the same.
type face struct {
	// state gives the shape, unless there is an icon.
	state session.State
	icon  fyne.ThemeIconName
	title string
	marks [maxMarks]mark
	// standing is the state in words, and elapsed how long that has lasted.
	standing, elapsed string
	// brief takes the place of standing beside a title that needs the room.
	brief   string
	color   fyne.ThemeColorName
	details string
	// context is a percentage, with its text, or else none.
	context     int
	contextText string
	contextFull bool
	actions     [2]action
	hasMenu     bool
	dimmed      bool
	// onDeck is set for the session that the display shows.
	onDeck bool
}

// mark is a few words in a box.
type mark struct {
	text, tip string
	color     fyne.ThemeColorName
}

func describe(env *kit.Env, e entry) face {
	switch e.kind {
	case live:
		return describeLive(env, e.session)
	case ended:
		return describeEnded(env, e.past)
	case mail:
		return face{
			icon: theme.IconNameMailCompose, title: env.Tr("Mail for you"), details: env.Tr("From your agents. It stays here until you delete it."),
			standing: env.Tr("{count} unread", env.Status.Mail.Unread), color: kit.ColorQuestion, elapsed: since(env, env.Status.Mail.Newest),
			actions: [2]action{1: readMail},
		}
	case lost:
		return face{
			icon: theme.IconNameHistory, title: env.Tr("Sessions lost in a restart: {count}", env.Status.Lost),
			details: env.Tr("The machine restarted, or tmux ended."), actions: [2]action{reopenLost, dismissLost},
		}
	case nothing:
		return describeNothing(env, e.label)
	}
	return face{icon: theme.IconNameContentRemove, title: e.label, standing: env.Tr("Gone"), color: kit.ColorMuted, dimmed: true}
}

func describeNothing(env *kit.Env, query string) face {
	if query != "" {
		return face{icon: theme.IconNameSearch, title: env.Tr("Nothing matches “{query}”", query), details: env.Tr("The search looks at titles, folders, branches, models and states.")}
	}
	return face{
		icon: theme.IconNameInfo, title: env.Tr("No agents are running"),
		details: env.Tr("Start one in any terminal, or with New. It then appears here."),
	}
}

func since(env *kit.Env, start time.Time) string {
	if start.IsZero() {
		return ""
	}
	return words.Elapsed(env.Language, env.Now().Sub(start))
}

func describeLive(env *kit.Env, s *session.Session) face {
	f := face{
		state: s.State, title: words.Title(s), color: kit.StateColor(s.State), elapsed: since(env, s.Since),
		standing: standing(env, s), actions: actionsOf(s), hasMenu: true, dimmed: s.Offline, onDeck: isOnDeck(env, s),
		details: words.Join(s.ID, where(env, deck.Folder(s.Dir), s.Branch), s.Model, figures(env, s.Tokens, s.CostUSD), changes(env, s.Changes)),
	}
	if s.State != session.NeedsApproval {
		f.brief = words.Standing(env.Language, s)
	}
	copy(f.marks[:], marksOf(env, s))
	if percent, known := s.Context.Percent(); known {
		f.context = percent
		f.contextText = env.Tr("context {percent}% full", percent)
		f.contextFull = s.Context.NearlyFull()
	}
	return f
}

// isOnDeck is false for a session that is alone, since there is no doubt then.
func isOnDeck(env *kit.Env, s *session.Session) bool {
	return s.ID == env.Status.Selected && len(env.Status.Sessions) > 1
}

// standing names the tool too. Of one such as mcp__server__tool, that is the last part.
func standing(env *kit.Env, s *session.Session) string {
	state := words.Standing(env.Language, s)
	parts := strings.Split(s.Activity, "__")
	tool := words.Shorten(parts[len(parts)-1], maxActivity)
	switch {
	case tool == "" || s.Asks:
		return state
	case s.State == session.NeedsApproval:
		return env.Tr("{state} for {tool}", state, tool)
	}
	return env.Tr("{state}, using {tool}", state, tool)
}

func describeEnded(env *kit.Env, p *history.SessionReport) face {
	f := face{
		icon: theme.IconNameHistory, title: cmp.Or(p.Title, deck.Folder(p.Dir), p.ID), color: kit.ColorMuted,
		standing: env.Tr("Ended at {time}", words.Clock(env.Language, p.Ended, env.Now())),
		details:  words.Join(p.Provider, where(env, place(p.Dir, p.Host), p.Branch), p.Model, figures(env, p.Tokens, p.CostUSD)),
	}
	if _, can := p.Resume(); can {
		f.actions[1] = resume
	}
	return f
}

func where(env *kit.Env, folder, branch string) string {
	folder = words.Shorten(folder, maxName)
	switch {
	case folder == "":
		return ""
	case branch == "":
		return env.Tr("in {folder}", folder)
	}
	return env.Tr("in {folder}, branch {branch}", folder, words.Shorten(branch, maxName))
}

// figures leaves out what is not known.
func figures(env *kit.Env, tokens *session.Tokens, cost *float64) string {
	var parts []string
	if cost != nil {
		parts = append(parts, deck.Cost(*cost))
	}
	if tokens != nil {
		parts = append(parts, env.Tr("{in} tokens in, {out} out", deck.Count(tokens.Input), deck.Count(tokens.Output)))
	}
	return words.Join(parts...)
}

func changes(env *kit.Env, c *session.Changes) string {
	if c == nil || c.Added == nil || c.Removed == nil {
		return ""
	}
	return env.Tr("+{added} -{removed} lines", deck.Count(int64(*c.Added)), deck.Count(int64(*c.Removed)))
}

// marksOf lists what matters most first.
func marksOf(env *kit.Env, s *session.Session) []mark {
	clock := func(t time.Time) string { return words.Clock(env.Language, t, env.Now()) }
	ignored := s.State.Blocked() && s.Snoozed.IsZero() && !env.Status.HasAlert(s.ID)
	const plain, warns = kit.ColorMuted, theme.ColorNameWarning
	queueColor := plain
	if s.Waits != "" {
		queueColor = warns
	}
	others := strings.Join(s.Collides, ", ")
	candidates := []struct {
		applies bool
		mark
	}{
		{s.Mode == session.Auto, mark{env.Tr("Auto mode"), env.Tr("It acts without asking."), warns}},
		{s.Ended, mark{env.Tr("Ended"), env.Tr("Its process has exited."), plain}},
		{s.Task != "", mark{env.Tr("Background task"), env.Tr("It runs in the background, with no terminal."), plain}},
		{s.Refusals > 0, mark{env.Tr("Tools refused: {count}", s.Refusals), env.Tr("Some of its tool calls needed approval, so they did not run."), warns}},
		{s.Background, mark{env.Tr("A job still runs"), env.Tr("A shell or a task that it started still runs."), plain}},
		{s.FinishedFan != "", mark{env.Tr("All attempts done"), env.Tr("All attempts of {fan} have finished.", s.FinishedFan), plain}},
		{s.Unconfirmed > 0, mark{env.Tr("Prompt may be lost"), env.Tr("A prompt was sent, but not seen to arrive."), warns}},
		{!s.ContinueAt.IsZero(), mark{env.Tr("Continues at {time}", clock(s.ContinueAt)), env.Tr("It is told to carry on once its limit has reset."), plain}},
		{s.Queued > 0, mark{env.Tr("Prompts queued: {count}", s.Queued), env.Tr("Prompts wait for its turn to end. Its menu shows them."), queueColor}},
		{s.Unread > 0, mark{env.Tr("Has not read its mail"), env.Tr("Mail waits that this agent has not read."), plain}},
		{others != "", mark{env.Tr("Edits clash with {others}", words.Shorten(others, maxName)), env.Tr("It has edited a file that {others} has too.", others), warns}},
		{!s.QuietSince.IsZero(), mark{env.Tr("Silent since {time}", clock(s.QuietSince)), env.Tr("It has given no sign of work since {time}.", clock(s.QuietSince)), warns}},
		{s.MayBeWaiting, mark{env.Tr("Screen not visible"), env.Tr("Start it with agentdeck run, and AgentDeck can tell."), plain}},
		{!s.Snoozed.IsZero(), mark{env.Tr("Snoozed until {time}", clock(s.Snoozed)), env.Tr("Its alert comes back at {time}.", clock(s.Snoozed)), plain}},
		{ignored, mark{env.Tr("Alert ignored"), env.Tr("Its alert is hidden, but it still waits."), plain}},
		{s.Muted, mark{env.Tr("Muted"), env.Tr("It sends no notifications."), plain}},
		{isOnDeck(env, s), mark{env.Tr("Shown above"), env.Tr("The display shows this session, and its keys act on it."), theme.ColorNamePrimary}},
	}
	var warnings, notes []mark
	for _, c := range candidates {
		switch {
		case c.applies && c.color == warns:
			warnings = append(warnings, c.mark)
		case c.applies:
			notes = append(notes, c.mark)
		}
	}
	return append(warnings, notes...)
}

// actionsOf returns the two that are most likely to be wanted. The menu has the rest.
func actionsOf(s *session.Session) [2]action {
	can := func(op session.Op) bool { return slices.Contains(s.Can, op) }
	switch {
	case s.Offline:
		return [2]action{}
	case s.Task != "" && s.State == session.Running:
		return [2]action{showLog, stopTask}
	case s.Task != "":
		return [2]action{showResult, remove}
	case s.Asks:
		return [2]action{1: answerIt}
	case s.Ended:
		return [2]action{goTo, remove}
	case s.Held:
		return [2]action{goTo, answerIt}
	case s.State == session.Running && can(session.OpInterrupt):
		return [2]action{goTo, stop}
	case s.State != session.Running && can(session.OpContinue):
		return [2]action{goTo, continueIt}
	}
	return [2]action{goTo, peekAt}
}
