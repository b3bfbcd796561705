package localsocket

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	// backlog is how many callers may be connected before they are accepted.
	backlog = 128
	// bufferSize is how much may be written to a pipe before it is read.
	bufferSize = 64 << 10
	// failurePause is the wait after an instance could not be made, as when handles have run out.
	failurePause = 100 * time.Millisecond
)

// listener keeps one instance of its pipe waiting for the next caller.
type listener struct {
	name     string
	security *windows.SecurityAttributes
	callers  chan *conn // closed once the pipe is
	// pending is written by the system during a wait, so it must not be on a stack, which can move.
	pending *windows.Overlapped

	// stop is an event for waits in the system, and stopping the same for those in Go.
	stop     windows.Handle
	stopping chan struct{}
	closing  sync.Once
}

// Listen makes a pipe that only this user can open, and only on this machine, and writes its name to a path.
func Listen(path string) (net.Listener, error) {
	security, err := ownerOnly()
	if err != nil {
		return nil, err
	}
	// Pipes have one namespace for all users, so the name is one that nobody can take first.
	l := &listener{name: pipePrefix + rand.Text(), security: security, callers: make(chan *conn, backlog), stopping: make(chan struct{})}
	first, err := l.newInstance(windows.FILE_FLAG_FIRST_PIPE_INSTANCE)
	if err != nil {
		return nil, &os.PathError{Op: "listen", Path: path, Err: err}
	}
	l.stop, err = windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		_ = windows.CloseHandle(first)
		return nil, err
	}
	go l.takeCallers(first)
	if err := os.WriteFile(path, []byte(l.name), 0o600); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func ownerOnly() (*windows.SecurityAttributes, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	descriptor, err := windows.SecurityDescriptorFromString(fmt.Sprintf("O:%[1]sD:P(A;;GA;;;%[1]s)", user.User.Sid))
	if err != nil {
		return nil, err
	}
	return &windows.SecurityAttributes{Length: uint32(unsafe.Sizeof(windows.SecurityAttributes{})), SecurityDescriptor: descriptor}, nil
}

func (l *listener) newInstance(flags uint32) (windows.Handle, error) {
	flags |= windows.PIPE_ACCESS_DUPLEX | windows.FILE_FLAG_OVERLAPPED
	return windows.CreateNamedPipe(windows.StringToUTF16Ptr(l.name), flags, windows.PIPE_REJECT_REMOTE_CLIENTS,
		windows.PIPE_UNLIMITED_INSTANCES, bufferSize, bufferSize, 0, l.security)
}

// takeCallers makes each next instance before it gives up the last, so that the pipe's name never goes.
func (l *listener) takeCallers(waiting windows.Handle) {
	defer close(l.callers)
	for {
		failure := l.awaitCaller(waiting)
		next, open := l.nextInstance()
		if !open {
			_ = windows.CloseHandle(waiting)
			return
		}
		if failure == nil {
			var pid uint32
			_ = windows.GetNamedPipeClientProcessId(waiting, &pid) // a failure leaves it 0
			l.callers <- &conn{File: os.NewFile(uintptr(waiting), l.name), peer: int(pid)}
		} else {
			_ = windows.CloseHandle(waiting)
			time.Sleep(failurePause)
		}
		waiting = next
	}
}

// nextInstance tries until it has one, or the listener is closed.
func (l *listener) nextInstance() (pipe windows.Handle, open bool) {
	for {
		select {
		case <-l.stopping:
			return 0, false
		default:
		}
		if pipe, err := l.newInstance(0); err == nil {
			return pipe, true
		}
		time.Sleep(failurePause)
	}
}

func (l *listener) awaitCaller(pipe windows.Handle) error {
	connected, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(connected) //nolint:errcheck // nothing depends on it
	overlapped := &windows.Overlapped{HEvent: connected}
	l.pending = overlapped
	err = windows.ConnectNamedPipe(pipe, overlapped)
	switch {
	case errors.Is(err, windows.ERROR_PIPE_CONNECTED), errors.Is(err, windows.ERROR_NO_DATA): // it came first, and may have left
		return nil
	case !errors.Is(err, windows.ERROR_IO_PENDING):
		return err
	}
	if event, _ := windows.WaitForMultipleObjects([]windows.Handle{connected, l.stop}, false, windows.INFINITE); event != windows.WAIT_OBJECT_0 {
		_ = windows.CancelIoEx(pipe, overlapped) // a caller may just have come
	}
	return windows.GetOverlappedResult(pipe, overlapped, new(uint32), true)
}

// Accept implements [net.Listener].
func (l *listener) Accept() (net.Conn, error) {
	if c, open := <-l.callers; open {
		return c, nil
	}
	return nil, net.ErrClosed
}

// Addr implements [net.Listener].
func (l *listener) Addr() net.Addr { return address(l.name) }

// Close implements [net.Listener]. It hangs up on the callers that were not accepted.
func (l *listener) Close() error {
	l.closing.Do(func() {
		close(l.stopping)
		_ = windows.SetEvent(l.stop) // it is open
		for c := range l.callers {
			c.Close()
		}
		_ = windows.CloseHandle(l.stop)
	})
	return nil
}
