//go:build !portable

package ttywatch

import (
	"encoding/binary"
	"iter"
	"os"

	"golang.org/x/sys/unix"
)

// kernel reports writes through two inotify instances. We sleep on the one for
// quiet terminals. The one for busy terminals is read only on a tick, so that a
// spinner cannot wake us at its frame rate. A nil kernel reports nothing.
type kernel struct {
	quietFile   *os.File
	quiet, busy int // descriptors, or -1 once closed
	ptys        int // the watch on /dev/pts
}

func openKernel() *kernel {
	const flags = unix.IN_CLOEXEC | unix.IN_NONBLOCK
	quiet, err := unix.InotifyInit1(flags)
	if err != nil {
		return nil
	}
	k := &kernel{quietFile: os.NewFile(uintptr(quiet), "inotify"), quiet: quiet}
	k.busy, err = unix.InotifyInit1(flags)
	if err == nil {
		k.ptys, err = unix.InotifyAddWatch(quiet, ptyDir, unix.IN_CREATE|unix.IN_DELETE)
	}
	if err != nil {
		k.close()
		return nil
	}
	return k
}

func (k *kernel) close() {
	if k != nil {
		k.quietFile.Close()
		unix.Close(k.busy)
		k.quiet, k.busy = -1, -1
	}
}

func (k *kernel) instance(busy bool) int {
	if busy {
		return k.busy
	}
	return k.quiet
}

// watch returns a handle on the terminal's writes, or 0 if there is none to be had.
func (k *kernel) watch(path string, busy bool) int {
	if k == nil {
		return 0
	}
	mask := uint32(unix.IN_MODIFY)
	if busy {
		mask |= unix.IN_ACCESS
	}
	watch, _ := unix.InotifyAddWatch(k.instance(busy), path, mask)
	return max(watch, 0)
}

func (k *kernel) forget(watch int, busy bool) {
	if watch != 0 {
		_, _ = unix.InotifyRmWatch(k.instance(busy), uint32(watch)) // it went with its terminal
	}
}

// listen reports writes to quiet terminals, and terminals coming and going, until k is closed.
func (k *kernel) listen(wrote func(watch int), made func(), removed func(path string)) {
	buf := make([]byte, 4096)
	for {
		n, err := k.quietFile.Read(buf)
		if err != nil {
			return
		}
		for e := range events(buf[:n]) {
			switch {
			case e.watch == k.ptys && e.mask&unix.IN_DELETE != 0:
				removed(ptyDir + "/" + e.name)
			case e.watch == k.ptys, e.watch < 0: // an overflow has no watch
				made()
			default:
				wrote(e.watch)
			}
		}
	}
}

// drain returns what the busy terminals did since the last call, by their watches.
func (k *kernel) drain() map[int]activity {
	activities := map[int]activity{}
	var buf [4096]byte
	for k != nil {
		n, _ := unix.Read(k.busy, buf[:]) // it fails when empty
		for e := range events(buf[:max(n, 0)]) {
			a := activities[e.watch]
			if e.mask&unix.IN_ACCESS != 0 {
				a.input = true
			} else {
				a.wrote = true
			}
			activities[e.watch] = a
		}
		if n < len(buf) {
			break
		}
	}
	return activities
}

// event is a struct inotify_event.
type event struct {
	watch int
	mask  uint32
	name  string
}

func events(buf []byte) iter.Seq[event] {
	return func(yield func(event) bool) {
		for len(buf) >= unix.SizeofInotifyEvent {
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(buf[12:])
			e := event{
				watch: int(int32(binary.NativeEndian.Uint32(buf))),
				mask:  binary.NativeEndian.Uint32(buf[4:]),
				name:  unix.ByteSliceToString(buf[unix.SizeofInotifyEvent:end]),
			}
			if !yield(e) {
				return
			}
			buf = buf[end:]
		}
	}
}
