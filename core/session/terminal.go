package session

import (
	"runtime"
	"time"
)

// Terminal describes the program that shows a session: a tmux client, or the
// agent itself. It holds what is needed to find that program's window.
type Terminal struct {
	// PIDs are the program and its ancestors, nearest first.
	PIDs []int
	// Emulator is the nearest of them that is not on the terminal itself, or 0.
	Emulator int
	// Programs has the path of the emulator's executable, or where there is no emulator, those of all the ancestors.
	Programs []string
	// OnlyTab is set if the emulator has no other terminal.
	OnlyTab bool
	// WindowTitle is a part of its window's title, if one is known.
	WindowTitle string
	// Dir, App and Link are the session's, by which an editor or an app is asked for it.
	Dir  string
	App  App
	Link string
	// TTY is its terminal device, such as /dev/pts/3.
	TTY string
	// ControlledPane is the pane to show, if the program is a tmux in control mode, whose emulator draws each pane itself.
	ControlledPane string
	// LastInput is when something was last typed into it, or zero if that is not known.
	LastInput time.Time
	// ActivationToken is the desktop's permission to raise one window, if the person's click gave one.
	ActivationToken string
	// Env holds those of its variables that [TerminalEnv] names.
	Env map[string]string
}

// OnDesktop reports whether the terminal has a desktop, unlike a console or a plain login over ssh.
func (t *Terminal) OnDesktop() bool {
	hasDisplay := t.Env["DISPLAY"]+t.Env["WAYLAND_DISPLAY"]+t.Env["__CFBundleIdentifier"] != ""
	return hasDisplay || runtime.GOOS == "windows"
}

// TerminalEnv names the variables that say which window a program is in.
func TerminalEnv() []string {
	return []string{
		"DISPLAY", "XAUTHORITY", "WINDOWID", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "SWAYSOCK", "__CFBundleIdentifier",
		"KITTY_LISTEN_ON", "KITTY_WINDOW_ID", "WEZTERM_UNIX_SOCKET", "WEZTERM_PANE", "KONSOLE_DBUS_SERVICE", "KONSOLE_DBUS_SESSION",
		"GNOME_TERMINAL_SERVICE", "GNOME_TERMINAL_SCREEN", "GHOSTTY_SURFACE_ID", "WARP_FOCUS_URL",
		"HYPRLAND_INSTANCE_SIGNATURE", "NIRI_SOCKET",
	}
}
