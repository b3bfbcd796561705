package atomicfile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"

	"agentdeck/core/wake"
)

// heldFor is how long a reader or a virus scanner may keep a file open.
const heldFor = 2 * time.Second

// Rename moves a file over any other of that name. Windows refuses that while either is open, so it is tried for a moment.
func Rename(from, to string) error {
	deadline := time.Now().Add(heldFor)
	pauses := wake.NewBackoff(time.Millisecond, 100*time.Millisecond)
	for {
		err := os.Rename(from, to)
		held := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !held || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pauses.Next())
	}
}
