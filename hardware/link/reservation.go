package link

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Reservation gives one mirror the first right to a board, ahead of the mirrors in other processes.
// It holds a lock file. A file beside that names the reserved port, or is empty to reserve every port.
// The zero value reserves nothing.
type Reservation struct {
	Path string

	lock *flock.Flock // nil unless this process holds the reservation
	port string
}

func (r *Reservation) portFile() string { return r.Path + ".port" }

// Reserve takes or renews the reservation for a port, or with "", for every port.
// It does nothing while another process holds the reservation.
func (r *Reservation) Reserve(port string) {
	if _, err := os.Stat(r.Path); err != nil { // it was deleted, and so locks nothing
		r.Release()
	}
	if r.lock != nil && port == r.port {
		return
	}
	if r.lock == nil {
		_ = os.MkdirAll(filepath.Dir(r.Path), 0o700) // if this fails, so does the locking
		lock := flock.New(r.Path)
		taken, _ := lock.TryLock()
		if !taken {
			return
		}
		r.lock = lock
	}
	r.port = port
	_ = os.WriteFile(r.portFile(), []byte(port), 0o600) // with no file, every port is reserved
}

// Release gives up the reservation.
func (r *Reservation) Release() {
	if r.lock != nil {
		r.lock.Close()
		r.lock = nil
	}
}

// HeldByOther reports whether another process has reserved the port.
func (r *Reservation) HeldByOther(port string) bool {
	if r.lock != nil {
		return false
	}
	if held, _ := Lease(r.Path).Check(); !held {
		return false
	}
	reserved, _ := os.ReadFile(r.portFile()) // with no file, every port is reserved
	return len(reserved) == 0 || SamePort(string(reserved), port)
}

// SamePort reports whether two names, either of which may be a link, are of one port.
func SamePort(a, b string) bool {
	if a == b {
		return true
	}
	first, _ := os.Stat(a) // SameFile is false for nil
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
