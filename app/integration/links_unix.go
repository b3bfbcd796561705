//go:build unix

package integration

import "golang.org/x/sys/unix"

// hardLinked reports whether a file has more than one name.
func hardLinked(path string) bool {
	var info unix.Stat_t
	return unix.Stat(path, &info) == nil && info.Nlink > 1
}
