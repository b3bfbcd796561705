//go:build unix

package tail

import "os"

// Open opens a CLI's file for reading, and leaves the CLI free to rename or delete it.
func Open(path string) (*os.File, error) { return os.Open(path) }
