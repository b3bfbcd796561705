//go:build e2e && linux

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
)

// tabOpener runs a script in a new tab of one terminal, which the first call starts. It fits [providertest.Options.Open].
type tabOpener func(script string)

// terminals are the real ones that Focus knows. Each returns its opener.
var terminals = map[string]func(*desktop) tabOpener{
	"kitty":          (*desktop).kitty,
	"konsole":        (*desktop).konsole,
	"gnome-terminal": (*desktop).gnomeTerminal,
	"zellij":         (*desktop).zellij,
	"screen":         (*desktop).reattachedScreen,
}

// firstThen returns an opener that starts the terminal with first, and adds tabs with later.
func firstThen(first, later tabOpener) tabOpener {
	open := first
	return func(script string) {
		open(script)
		open = later
	}
}

func (d *desktop) kitty() tabOpener {
	d.Need("kitty")
	d.Setenv("LIBGL_ALWAYS_SOFTWARE", "1")
	socket := "unix:" + d.Root + "/kitty"
	return firstThen(func(script string) {
		d.SpawnProgram("kitty", "-o", "allow_remote_control=socket-only", "--listen-on", socket, "sh", script)
		d.awaitWindow("--class", "^kitty$")
	}, func(script string) {
		d.RunProgram("kitty", "@", "--to", socket, "launch", "--type=tab", "sh", script)
	})
}

func (d *desktop) konsole() tabOpener {
	d.Need("konsole")
	d.Write(".config/konsolerc", []byte("[KonsoleWindow]\nUseSingleInstance=true\n"))
	return func(script string) {
		d.SpawnProgram("konsole", "--new-tab", "-e", "sh", script)
		d.awaitWindow("--class", "^konsole$")
	}
}

// gnomeTerminal opens windows, all of one process.
func (d *desktop) gnomeTerminal() tabOpener {
	d.Need("gnome-terminal")
	d.SpawnProgram("/usr/libexec/gnome-terminal-server")
	d.Wait("GNOME Terminal's server", func() bool {
		var there bool
		d.Must(d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.gnome.Terminal").Store(&there))
		return there
	})
	return func(script string) {
		before := len(d.search("--class", "^Gnome-terminal$"))
		d.RunProgram("gnome-terminal", "--window", "--", "sh", script)
		d.Wait("its window", func() bool { return len(d.search("--class", "^Gnome-terminal$")) > before })
	}
}

func (d *desktop) zellij() tabOpener {
	d.Need("zellij")
	program, err := exec.LookPath("zellij") // it may be among the tools, which are not on the rig's PATH
	d.Must(err)
	d.Write(".config/zellij/config.kdl", []byte("show_startup_tips false\nshow_release_notes false\nsession_serialization false\n"))
	d.xterm("Zellij", program, "--session", "work")
	d.T.Cleanup(func() { _ = d.Command(program, "kill-session", "work").Run() }) // its server outlives the terminal
	d.Wait("Zellij's client", func() bool {
		out, _ := d.Command(program, "--session", "work", "action", "list-clients").Output() // it fails until the server is up
		return strings.Contains(string(out), "terminal_")
	})
	return func(script string) {
		d.RunProgram(program, "--session", "work", "action", "new-tab")
		d.RunProgram(program, "--session", "work", "run", "--", "sh", script)
	}
}

// reattachedScreen has a server that no terminal is above.
func (d *desktop) reattachedScreen() tabOpener {
	d.Need("screen")
	d.Setenv("SCREENDIR", fmt.Sprint(d.Root, "/screen"))
	return firstThen(func(script string) {
		d.SpawnProgram("screen", "-DmS", "work", "sh", script)
		d.Wait("screen's server", func() bool { return d.Command("screen", "-S", "work", "-X", "info").Run() == nil })
		d.xterm("Screen", "screen", "-r", "work")
	}, func(script string) {
		d.RunProgram("screen", "-S", "work", "-X", "screen", "sh", script)
	})
}
