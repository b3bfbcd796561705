//go:build !portable

package proc

import (
	"strconv"
	"strings"
)

// Written returns how many bytes the process has written, or 0 if the system does not tell.
func Written(pid int) int64 {
	data, _ := read(pid, "io")
	_, rest, _ := strings.Cut(string(data), "wchar: ")
	count, _, _ := strings.Cut(rest, "\n")
	n, _ := strconv.ParseInt(count, 10, 64)
	return n
}
