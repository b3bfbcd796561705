package deck

import "agentdeck/core/screen"

// KeyAction names what a button does, for a screen that has room to say so in words.
type KeyAction uint8

// The actions.
const (
	KeyNothing KeyAction = iota
	KeyPrevious
	KeyNext
	KeyPreviousAlert
	KeyNextAlert
	KeyActions
	KeyFocus
	KeyContinue
	KeyInterrupt
	KeyHome
	KeyIgnore
	KeyAtReset
	KeyChoose
	KeyBack
	KeyNew
	KeyResume
	KeyDemo
	KeyLost
)

// Caption says what a press and a hold of one button do.
type Caption struct {
	Tap, Hold KeyAction
	// TapIcon and HoldIcon stand for them on the display.
	TapIcon, HoldIcon screen.Icon
}

// Captions returns those of buttons 1 to 4 on the page that is shown. A page of a later version has none.
func (s *Status) Captions() (captions [4]Caption) {
	page, known := pages[s.Page]
	if !known {
		return captions
	}
	for i, g := range page.buttons(s.view(), &s.Snapshot) {
		captions[i] = g.caption
		captions[i].TapIcon = g.icon
		captions[i].HoldIcon = g.holdIcon
	}
	return captions
}
