package doctor

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/core/protocol/local"
	"agentdeck/ui/hotkey"
	"agentdeck/ui/raise"
)

func checkFocus(ctx context.Context, _ *inputs) []Finding {
	if err := raise.Check(ctx); err != nil {
		howToFix := message.New("fix_focus", "correct that, or set focus.command; until then, Focus selects the pane but cannot raise its window")
		return found(Warning, err).fix(local.OpenConfig, howToFix).only()
	}
	return found(OK, message.New("found_raises", "windows can be raised")).only()
}

func checkHotkey(_ context.Context, in *inputs) []Finding {
	bind := advice.bindKey
	if err := hotkey.Check(); err != nil {
		return found(Note, err).fix(local.ByHand, bind).only()
	}
	key := in.status.Prefs.Hotkey
	switch {
	case in.status.HotkeyProblem != "":
		return found(Warning, message.Plain(in.status.HotkeyProblem)).
			fix(local.ChooseHotkey, message.New("fix_hotkey", "set desktop.hotkey, or {advice}", bind)).only()
	case key == prefs.Off:
		return found(Note, message.New("found_off", "turned off")).only()
	case key != "":
		return found(OK, message.New("found_hotkey", "{hotkey}, while the app runs", key)).only()
	}
	return found(OK, usable).only()
}
