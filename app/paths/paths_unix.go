//go:build unix

package paths

import (
	"fmt"
	"os"
	"syscall"
)

const (
	configVariable, configDefault = "XDG_CONFIG_HOME", ".config"
	stateVariable, stateDefault   = "XDG_STATE_HOME", ".local/state"
)

// checkOwner refuses a folder that another user made, as anyone can in /tmp.
func checkOwner(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if owner := info.Sys().(*syscall.Stat_t).Uid; int(owner) != os.Getuid() {
		return fmt.Errorf("%s belongs to another user (%d); remove it", dir, owner)
	}
	return nil
}

// Identify returns the file that is at a path now, for [IsAt].
func Identify(path string) (os.FileInfo, error) { return os.Stat(path) }
