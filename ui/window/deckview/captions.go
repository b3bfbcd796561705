//go:build !darwin || cgo

package deckview

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/language"
	"agentdeck/core/prefs"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/ui/words"
)

// wording is an action's label, and a sentence that explains it.
type wording struct{ label, tip string }

func wordings(l language.Language) map[deck.KeyAction]wording {
	return map[deck.KeyAction]wording{
		deck.KeyPrevious:      {l.Tr("Previous"), l.Tr("Shows the one before.")},
		deck.KeyNext:          {l.Tr("Next"), l.Tr("Shows the next one.")},
		deck.KeyPreviousAlert: {l.Tr("Previous alert"), l.Tr("Shows the one before.")},
		deck.KeyNextAlert:     {l.Tr("Next alert"), l.Tr("Shows the next one.")},
		deck.KeyActions:       {l.Tr("Actions"), l.Tr("Opens the display's menu.")},
		deck.KeyFocus:         {l.Tr("Go to it"), l.Tr("Brings this session's terminal to the front.")},
		deck.KeyContinue:      {l.Tr("Send “Continue”"), l.Tr("Sends it a prompt that tells it to carry on. It never approves anything.")},
		deck.KeyInterrupt:     {l.Tr("Stop"), l.Tr("Interrupts the turn. The agent stays open.")},
		deck.KeyHome:          {l.Tr("Overview"), l.Tr("Has the display show all sessions. The alerts stay.")},
		deck.KeyIgnore:        {l.Tr("Ignore alert"), l.Tr("Hides this alert. Nothing is sent to the agent, and nothing is denied.")},
		deck.KeyAtReset:       {l.Tr("At the reset"), l.Tr("Offers to continue once the limit has reset.")},
		deck.KeyChoose:        {l.Tr("Choose"), l.Tr("Chooses the marked line.")},
		deck.KeyBack:          {l.Tr("Back"), l.Tr("Leaves this page.")},
		deck.KeyNew:           {l.Tr("New"), l.Tr("Starts an agent.")},
		deck.KeyResume:        {l.Tr("Resume"), l.Tr("Reopens a past conversation.")},
		deck.KeyDemo:          {l.Tr("Try the demo"), l.Tr("Opens a second window with scripted agents.")},
		deck.KeyLost:          {l.Tr("Lost sessions"), l.Tr("Offers to reopen the sessions that a restart ended.")},
	}
}

// legend is all that a key says.
type legend struct {
	// tap is what a press does. Below it, more is what a hold does, or else a word on the press.
	tap, more, tip    string
	tapSign, holdSign screen.Icon
	// tapWorks and holdWorks are unset if there is no such action, or if the session that is shown cannot take it.
	tapWorks, holdWorks bool
}

// legendOf offers only what works. The tooltip says why anything else does not.
func legendOf(l language.Language, b deck.Button, c deck.Caption, shown *session.Session) legend {
	if c.Tap == deck.KeyNothing {
		return legend{tap: l.Tr("Not used here")}
	}
	all := wordings(l)
	key := legend{tap: all[c.Tap].label, tapSign: c.TapIcon, tapWorks: true}
	tips := []string{all[c.Tap].tip}
	if err := refusal(c.Tap, shown); err != nil {
		key.tapWorks = false
		key.more = l.Tr("Not available")
		tips[0] = l.Error(err)
	}
	if c.Hold != deck.KeyNothing && refusal(c.Hold, shown) == nil {
		key.holdWorks = true
		key.holdSign = c.HoldIcon
		key.more = l.Tr("Hold: {action}", all[c.Hold].label)
		tips = append(tips, l.Tr("Hold: {action}", all[c.Hold].tip))
	}
	key.more = cmp.Or(key.more, remark(l, c.Tap, shown))
	key.tip = strings.Join(append(tips, l.Tr("Keyboard: {key}", int(b))), "\n")
	return key
}

// remark is for a press that could be taken for another.
func remark(l language.Language, a deck.KeyAction, s *session.Session) string {
	switch {
	case s == nil:
	case a == deck.KeyIgnore && s.State.Blocked():
		return l.Tr("It keeps waiting")
	case a == deck.KeyContinue:
		return l.Tr("As its next prompt")
	case a == deck.KeyFocus && !s.Asks && s.Task == "": // which open in the window
		return l.Tr("In its terminal")
	}
	return ""
}

func refusal(a deck.KeyAction, s *session.Session) error {
	switch {
	case s == nil:
	case a == deck.KeyContinue:
		return s.Check(session.OpContinue)
	case a == deck.KeyInterrupt:
		return s.Check(session.OpInterrupt)
	}
	return nil
}

// hint says which groups of the list the display's alerts are in, if that is several. Otherwise it names the hotkey, where one works.
func hint(l language.Language, s *deck.Status) string {
	groups := alertGroups(l, s.Alerts)
	switch {
	case s.Page == deck.PageAlert && len(groups) > 1:
		return l.Tr("{count} alerts: {groups}", len(s.Alerts), words.Join(groups...))
	case s.Demo || s.HotkeyProblem != "" || s.Prefs.Hotkey == prefs.Off || s.Prefs.Hotkey == "":
		return l.Tr("Click a key, or type its number")
	}
	return l.Tr("{hotkey} goes to a waiting agent", words.Hotkey(s.Prefs.Hotkey))
}

// railLegend says what the display's bottom row shows.
func railLegend(l language.Language, s *deck.Status, now time.Time) string {
	if len(s.Sessions) == 0 {
		return ""
	}
	if more := s.BeyondRail(l, now); more > 0 {
		return l.Tr("An icon for each session, and {count} more (! if one needs you)", more)
	}
	return l.Tr("Bottom row: an icon for each session")
}

func alertGroups(l language.Language, alerts []session.Alert) (groups []string) {
	counts := map[session.State]int{}
	for _, a := range alerts {
		counts[a.Kind]++
	}
	add := func(name string, count int) {
		if count > 0 {
			groups = append(groups, name+" "+strconv.Itoa(count))
		}
	}
	add(l.Tr("Needs you"), counts[session.NeedsApproval]+counts[session.NeedsInput])
	add(l.Tr("Failed"), counts[session.Error])
	add(l.Tr("Done"), counts[session.Done])
	return groups
}
