//go:build darwin || linux

package proc

import (
	"encoding/binary"
	"slices"
	"strings"
)

// variablesIn reads macOS's kern.procargs2: a count, the program's path, padding, the arguments, and then the variables.
// A program that sets its title, as Node can, leaves any number of empty strings where its arguments were.
// It is built on Linux too, to be tested there.
func variablesIn(block []byte) []string {
	const countSize = 4
	if len(block) < countSize {
		return nil
	}
	count := binary.NativeEndian.Uint32(block)
	_, rest, _ := strings.Cut(string(block[countSize:]), "\x00")
	entries := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	entries = entries[min(int(count), len(entries)):]
	return slices.DeleteFunc(entries, func(entry string) bool { return !strings.Contains(entry, "=") })
}
