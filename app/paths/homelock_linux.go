package paths

import (
	"crypto/sha256"
	"encoding/binary"
	"os"

	"golang.org/x/sys/unix"
)

// A lock file can be deleted while it is held, and a second process could then lock a new one. So a holder also
// locks one byte of the home folder, chosen by its endpoint. A folder takes only shared locks, so this adds to the
// lock file and does not replace it. Where the home folder takes none, the lock file alone decides.

// lockHome marks the endpoint as held until unlockHome is called, or the process ends.
func (e Endpoint) lockHome() (unlockHome func()) {
	home, err := os.Open(e.home)
	if err != nil {
		return func() {}
	}
	_ = unix.FcntlFlock(home.Fd(), unix.F_OFD_SETLK, e.homeByte(unix.F_RDLCK))
	return func() {
		_ = unix.FcntlFlock(home.Fd(), unix.F_OFD_SETLK, e.homeByte(unix.F_UNLCK)) // a child that is starting may share it
		home.Close()
	}
}

// homeLocked reports whether a process has marked the endpoint as held.
func (e Endpoint) homeLocked() bool {
	home, err := os.Open(e.home)
	if err != nil {
		return false
	}
	defer home.Close()
	conflict := e.homeByte(unix.F_WRLCK)
	err = unix.FcntlFlock(home.Fd(), unix.F_OFD_GETLK, conflict)
	return err == nil && conflict.Type != unix.F_UNLCK
}

func (e Endpoint) homeByte(kind int16) *unix.Flock_t {
	sum := sha256.Sum256([]byte(e.lock))
	return &unix.Flock_t{Type: kind, Start: int64(binary.BigEndian.Uint64(sum[:]) >> 2), Len: 1}
}
