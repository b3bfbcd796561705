package doctor

import (
	"context"

	"agentdeck/core/prefs"
	"agentdeck/ui/hotkey"
	"agentdeck/ui/raise"
)

func checkFocus(ctx context.Context, _ *inputs) []Finding {
	if err := raise.Check(ctx); err != nil {
		return one(Warning, err.Error(), "put that right, or set focus.command; without either, Focus selects only the pane")
	}
	return one(OK, "windows can be raised", "")
}

func checkHotkey(_ context.Context, in *inputs) []Finding {
	const bind = "bind a key to agentdeck focus, in your desktop or in tmux"
	if err := hotkey.Check(); err != nil {
		return one(Note, err.Error(), bind)
	}
	key := in.status.Prefs.Hotkey
	switch {
	case in.status.HotkeyProblem != "":
		return one(Warning, in.status.HotkeyProblem, "set desktop.hotkey, or "+bind)
	case key == prefs.Off:
		return one(Note, "turned off", "")
	case key != "":
		return one(OK, key+", while the app runs", "")
	}
	return one(OK, "available", "")
}
