package paths

import (
	"crypto/sha256"
	"encoding/binary"
	"os"

	"golang.org/x/sys/unix"
)

// A lock file can be deleted while it is held, and a second process could then lock a new one. So a holder also
// anchors its endpoint, with a lock on one byte of the home folder. A folder takes only shared locks, so this adds to the
// lock file and does not replace it. Where the home folder takes none, the lock file alone decides.

// anchor marks the endpoint as held until unanchor is called, or the process ends.
func (e Endpoint) anchor() (unanchor func()) {
	home, err := os.Open(e.home)
	if err != nil {
		return func() {}
	}
	_ = unix.FcntlFlock(home.Fd(), unix.F_OFD_SETLK, e.anchorByte(unix.F_RDLCK))
	return func() {
		_ = unix.FcntlFlock(home.Fd(), unix.F_OFD_SETLK, e.anchorByte(unix.F_UNLCK)) // a child that is starting may share it
		home.Close()
	}
}

// anchored reports whether the endpoint has an anchor.
func (e Endpoint) anchored() bool {
	home, err := os.Open(e.home)
	if err != nil {
		return false
	}
	defer home.Close()
	conflict := e.anchorByte(unix.F_WRLCK)
	err = unix.FcntlFlock(home.Fd(), unix.F_OFD_GETLK, conflict)
	return err == nil && conflict.Type != unix.F_UNLCK
}

func (e Endpoint) anchorByte(kind int16) *unix.Flock_t {
	sum := sha256.Sum256([]byte(e.lock))
	return &unix.Flock_t{Type: kind, Start: int64(binary.BigEndian.Uint64(sum[:]) >> 2), Len: 1}
}
