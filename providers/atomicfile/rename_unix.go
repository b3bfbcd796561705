//go:build unix

package atomicfile

import "os"

// Rename moves a file over any other of that name.
func Rename(from, to string) error { return os.Rename(from, to) }
