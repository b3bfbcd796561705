package session

import (
	"agentdeck/core/lazy"
)

var validName = lazy.Regexp(`^[a-z][a-z0-9_-]{0,31}$`)

// ValidName reports whether name can be a CLI's, or a profile's.
func ValidName(name string) bool { return validName().MatchString(name) }
