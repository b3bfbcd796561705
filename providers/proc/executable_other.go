//go:build !linux

package proc

// Executable returns the path of the file that a process runs, or "" if it cannot be read.
func Executable(pid int) string {
	file, _ := handle(pid).Exe()
	return file
}
