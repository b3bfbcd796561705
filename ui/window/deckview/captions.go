//go:build !darwin || cgo

package deckview

import (
	"strings"

	"agentdeck/core/deck"
	"agentdeck/core/language"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/ui/words"
)

// wording is an action's label, and a sentence that explains it.
type wording struct{ label, tip string }

func wordings(l language.Language) map[deck.KeyAction]wording {
	return map[deck.KeyAction]wording{
		deck.KeyPrevious:  {l.Tr("Previous"), l.Tr("Shows the one before.")},
		deck.KeyNext:      {l.Tr("Next"), l.Tr("Shows the next one.")},
		deck.KeyActions:   {l.Tr("Actions"), l.Tr("Opens the display's menu.")},
		deck.KeyFocus:     {l.Tr("Go to it"), l.Tr("Brings this session's terminal to the front.")},
		deck.KeyContinue:  {l.Tr("Continue"), l.Tr("Tells this agent to carry on. It never approves anything.")},
		deck.KeyInterrupt: {l.Tr("Stop"), l.Tr("Interrupts the turn. The agent stays open.")},
		deck.KeyHome:      {l.Tr("Overview"), l.Tr("Leaves the alerts standing, and shows all sessions.")},
		deck.KeyIgnore:    {l.Tr("Ignore"), l.Tr("Hides this alert. Nothing is sent to the agent, and nothing is denied.")},
		deck.KeyAtReset:   {l.Tr("At the reset"), l.Tr("Offers to continue once the limit has reset.")},
		deck.KeyChoose:    {l.Tr("Choose"), l.Tr("Chooses the marked line.")},
		deck.KeyBack:      {l.Tr("Back"), l.Tr("Leaves this page.")},
		deck.KeyNew:       {l.Tr("New"), l.Tr("Starts an agent.")},
		deck.KeyResume:    {l.Tr("Resume"), l.Tr("Reopens a past conversation.")},
		deck.KeyDemo:      {l.Tr("Try the demo"), l.Tr("Opens a second window with scripted agents.")},
		deck.KeyLost:      {l.Tr("Lost sessions"), l.Tr("Offers to reopen the sessions that a restart ended.")},
	}
}

func actionLabel(l language.Language, a deck.KeyAction) string {
	if a == deck.KeyNothing {
		return l.Tr("Not used here")
	}
	return wordings(l)[a].label
}

func holdLabel(l language.Language, a deck.KeyAction) string {
	if a == deck.KeyNothing {
		return ""
	}
	return l.Tr("Hold: {action}", actionLabel(l, a))
}

func keyTip(l language.Language, b deck.Button, c deck.Caption) string {
	if c.Tap == deck.KeyNothing {
		return ""
	}
	all := wordings(l)
	lines := []string{all[c.Tap].tip}
	if c.Hold != deck.KeyNothing {
		lines = append(lines, l.Tr("Hold: {action}", all[c.Hold].tip))
	}
	return strings.Join(append(lines, l.Tr("Keyboard: {key}", int(b))), "\n")
}

// hint names the hotkey, where one works.
func hint(l language.Language, s *session.Snapshot) string {
	if s.Demo || s.HotkeyProblem != "" || s.Prefs.Hotkey == prefs.Off || s.Prefs.Hotkey == "" {
		return l.Tr("Click a key, or type its number")
	}
	return l.Tr("{hotkey} jumps to a waiting agent", words.Hotkey(s.Prefs.Hotkey))
}
