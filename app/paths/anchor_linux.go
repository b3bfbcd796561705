package paths

import (
	"crypto/sha256"
	"encoding/binary"
	"os"

	"golang.org/x/sys/unix"
)

// A lock file can be deleted while it is held, and a second process could then lock a new one. So a holder also
// anchors its door, with a lock on one byte of the home folder. A folder takes only shared locks, so this adds to the
// lock file and does not replace it. Where the home folder takes none, the lock file alone decides.

// anchor marks the door as held until unanchor is called, or the process ends.
func (d Door) anchor() (unanchor func()) {
	home, err := os.Open(d.home)
	if err != nil {
		return func() {}
	}
	_ = unix.FcntlFlock(home.Fd(), unix.F_OFD_SETLK, d.anchorByte(unix.F_RDLCK))
	return func() {
		_ = unix.FcntlFlock(home.Fd(), unix.F_OFD_SETLK, d.anchorByte(unix.F_UNLCK)) // a child that is starting may share it
		home.Close()
	}
}

// anchored reports whether the door has an anchor.
func (d Door) anchored() bool {
	home, err := os.Open(d.home)
	if err != nil {
		return false
	}
	defer home.Close()
	conflict := d.anchorByte(unix.F_WRLCK)
	err = unix.FcntlFlock(home.Fd(), unix.F_OFD_GETLK, conflict)
	return err == nil && conflict.Type != unix.F_UNLCK
}

func (d Door) anchorByte(kind int16) *unix.Flock_t {
	sum := sha256.Sum256([]byte(d.lock))
	return &unix.Flock_t{Type: kind, Start: int64(binary.BigEndian.Uint64(sum[:]) >> 2), Len: 1}
}
