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

// checkOwner only checks that the folder exists, since it takes its rights from the user's profile.
func checkOwner(dir string) error {
	_, err := os.Stat(dir)
	return err
}
