package doctor

import (
	"runtime"

	"agentdeck/core/message"
)

// systemAdvice has the words that differ between systems.
type systemAdvice struct{ noMultiplexer, notifications, window, bindKey message.Message }

var advice = adviceFor(runtime.GOOS)

func adviceFor(system string) systemAdvice {
	a := systemAdvice{
		noMultiplexer: message.New("found_no_tmux", "not installed; without it, start agents with agentdeck run to see their dialogs and control them"),
		notifications: message.New("fix_notifications", "run AgentDeck in a desktop session with a notification server, such as dunst or mako"),
		window:        message.New("fix_window", "run the full build in a desktop session, or use agentdeck status"),
		bindKey:       message.New("fix_bind", "bind a key to agentdeck focus, in your desktop or in tmux"),
	}
	switch system {
	case "darwin":
		a.notifications = message.New("fix_notifications_mac", "start AgentDeck.app, and allow it under System Settings > Notifications")
	case "windows":
		a.noMultiplexer = message.New("found_no_psmux",
			"psmux, which replaces tmux on Windows, is not installed; without it, start agents with agentdeck run to see their dialogs and control them")
		a.notifications = message.New("fix_notifications_windows",
			"allow AgentDeck under Settings > System > Notifications; the tray shows alerts without them")
		a.window = message.New("fix_window_windows", "start agentdeckw.exe on the desktop, or use agentdeck status")
		a.bindKey = message.New("fix_bind_windows", "make a shortcut to agentdeck focus, and give it a key in its properties")
	}
	return a
}
