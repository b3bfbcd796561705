// Package samefile tells whether two paths lead to one file.
package samefile

import "os"

// Paths reports whether a and b are the same file or folder, following links. It is false if either is missing.
func Paths(a, b string) bool {
	first, _ := os.Stat(a) // os.SameFile is false for nil
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
