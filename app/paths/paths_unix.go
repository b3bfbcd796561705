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

	errRefused = syscall.ECONNREFUSED
)

// shortDir is not TMPDIR, which differs between launches.
func shortDir() string { return "/tmp" }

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
