//go:build darwin || windows

package login

import "os"

// Current returns the zero value, since a logout ends the app here.
func Current() Desktop { return Desktop{} }

// Graphical reports whether this process was started on a desktop.
func Graphical() bool { return os.Getenv("SSH_CONNECTION") == "" }
