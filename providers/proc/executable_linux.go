package proc

import (
	"os"
	"strings"
)

// Executable returns the path of the file that a process runs, or "" if it cannot be read.
func Executable(pid int) string {
	file, _ := os.Readlink(path(pid, "exe"))
	return strings.TrimSuffix(file, " (deleted)") // as after an upgrade
}
