//go:build unix

package atomicfile

import "syscall"

// hardLinked reports whether a file has more than one name.
func hardLinked(path string) bool {
	var info syscall.Stat_t
	err := syscall.Stat(path, &info)
	return err == nil && info.Nlink > 1
}
