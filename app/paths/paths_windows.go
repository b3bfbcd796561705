package paths

import (
	"os"

	"golang.org/x/sys/windows"
)

const (
	configVariable, configDefault = "APPDATA", `AppData\Roaming`
	stateVariable, stateDefault   = "LOCALAPPDATA", `AppData\Local`

	errRefused = windows.WSAECONNREFUSED
)

func shortDir() string { return os.TempDir() }

// private only checks that the folder is there: it takes its rights from the user's profile.
func private(dir string) error {
	_, err := os.Stat(dir)
	return err
}
