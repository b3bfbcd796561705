//go:build !linux || portable

package proc

// Written returns how many bytes the process has written, or 0 if the system does not tell.
// The tag portable lets tests on Linux go without the count.
func Written(int) int64 { return 0 }
