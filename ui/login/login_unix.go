//go:build unix

package login

import (
	"errors"
	"os"
	"path/filepath"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
)

// turnedOff is how a desktop's own settings turn an entry off. Cinnamon and MATE have keys of their own.
var turnedOff = lazy.Regexp(`(?m)^(Hidden *= *true|X-(GNOME|MATE)-Autostart-enabled *= *false)`)

// Enabled reports whether the app starts at login.
func Enabled() bool {
	stored := Stored()
	return stored != "" && !turnedOff().MatchString(stored)
}

// Entry returns where the system's entry is, and what [Set] writes there for program.
func Entry(program string) (place, content string, err error) {
	place, err = entryPath()
	return place, entry(program), err
}

// Stored returns the entry as it is now, even if the desktop has turned it off, or "" if there is none.
func Stored() string {
	path, _ := entryPath()         // with no home there is no entry
	stored, _ := os.ReadFile(path) // nor if it cannot be read
	return string(stored)
}

// Set turns the starting of program at login on or off.
func Set(on bool, program string) error {
	if err := set(on, program); err != nil {
		return message.New("start_at_login_unchanged", "cannot change start at login: {cause}", err)
	}
	return nil
}

func set(on bool, program string) error {
	path, err := entryPath()
	if err != nil {
		return err
	}
	if on {
		return write(path, program)
	}
	err = os.Remove(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

func write(path, program string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(entry(program)), 0o600)
}
