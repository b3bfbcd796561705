package paths

import "os"

const (
	configVariable, configDefault = "APPDATA", `AppData\Roaming`
	stateVariable, stateDefault   = "LOCALAPPDATA", `AppData\Local`
)

// checkOwner only checks that the folder exists, since it takes its rights from the user's profile.
func checkOwner(dir string) error {
	_, err := os.Stat(dir)
	return err
}

// Identify returns the file that is at a path now, for [IsAt].
// What [os.Stat] returns would learn its identity only at the first comparison, from whatever is at the path by then.
func Identify(path string) (os.FileInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}
