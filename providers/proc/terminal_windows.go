package proc

import "time"

// LastInput returns zero, since a console does not say when it last had input.
func LastInput(string) time.Time { return time.Time{} }
