package session

import "strings"

// maxName is the length of the longest name.
const maxName = 32

// ValidName reports whether name can be a CLI's, or a profile's: a lower-case letter, and then those, digits, "_" and "-".
func ValidName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if name == "" || len(name) > maxName {
		return false
	}
	return strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789_-") == ""
}
