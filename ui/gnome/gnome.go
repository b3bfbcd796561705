// Package gnome holds AgentDeck's extension for GNOME Shell, and reads and writes GNOME's settings.
package gnome

import (
	"cmp"
	_ "embed" // for the extension
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/message"
)

// The extension's names. Service is also that of its interface.
const (
	UUID    = "focus@agentdeck"
	Service = "app.agentdeck.GnomeShell"
	Path    = "/app/agentdeck/GnomeShell"
)

var (
	//go:embed extension/extension.js
	code string
	//go:embed extension/metadata.json
	metadata string
)

// File is one of the extension's files.
type File struct{ Name, Content string }

// Files returns what belongs in [Folder].
func Files() []File {
	return []File{{Name: "extension.js", Content: code}, {Name: "metadata.json", Content: metadata}}
}

// Folder is where GNOME Shell looks for the extension.
func Folder() string {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	return filepath.Join(data, "gnome-shell", "extensions", UUID)
}

// Named reports whether a value of XDG_CURRENT_DESKTOP names GNOME.
func Named(desktop string) bool {
	return slices.Contains(strings.Split(desktop, ":"), "GNOME")
}

// Current reports whether this process runs under GNOME on Wayland, where the extension is needed.
func Current() bool {
	return os.Getenv("WAYLAND_DISPLAY") != "" && Named(os.Getenv("XDG_CURRENT_DESKTOP"))
}

// WhyAbsent says what would mend it that the extension does not answer.
func WhyAbsent() error {
	if _, err := os.Stat(Folder()); err != nil {
		return message.New("gnome_needs_extension", "GNOME needs AgentDeck's extension: run agentdeck setup gnome")
	}
	return message.New("gnome_extension_off", "AgentDeck's GNOME extension is off: log out and in again, or turn it on in Extensions")
}
