package link

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Claim is how one mirror has the first right to a board, ahead of those in other processes. It
// holds a lock file, and a file beside that names the port that it wants, or is empty for any. The zero value claims nothing.
type Claim struct {
	Path string

	lock   *flock.Flock // nil unless this process holds the claim
	wanted string
}

func (c *Claim) portFile() string { return c.Path + ".port" }

// Want takes or renews the claim for a port, or with none, for any. It does nothing while another process has the claim.
func (c *Claim) Want(port string) {
	if _, err := os.Stat(c.Path); err != nil { // it was deleted, and so locks nothing
		c.Release()
	}
	if c.lock != nil && port == c.wanted {
		return
	}
	if c.lock == nil {
		_ = os.MkdirAll(filepath.Dir(c.Path), 0o700) // or else locking fails
		lock := flock.New(c.Path)
		if taken, _ := lock.TryLock(); !taken {
			return
		}
		c.lock = lock
	}
	c.wanted = port
	_ = os.WriteFile(c.portFile(), []byte(port), 0o600) // with no file, it wants any
}

// Release gives up the claim.
func (c *Claim) Release() {
	if c.lock != nil {
		c.lock.Close()
		c.lock = nil
	}
}

// Bars reports whether another process has a claim on the port.
func (c *Claim) Bars(port string) bool {
	if c.lock != nil {
		return false
	}
	if held, _ := Lease(c.Path).Check(); !held {
		return false
	}
	wanted, _ := os.ReadFile(c.portFile()) // with no file, it wants any
	return len(wanted) == 0 || SamePort(string(wanted), port)
}

// SamePort reports whether two names, either of which may be a link, are of one port.
func SamePort(a, b string) bool {
	if a == b {
		return true
	}
	first, _ := os.Stat(a) // nil is the same as nothing
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
