package localsocket

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"agentdeck/core/wake"
)

// MaxPath is no limit, since the path is that of an ordinary file.
const MaxPath = math.MaxInt

// pipePrefix starts each pipe's name, so that no file can send a caller elsewhere.
const pipePrefix = `\\.\pipe\agentdeck-`

// busyFor is how long a listener may take to offer the next instance of its pipe.
const busyFor = 2 * time.Second

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// conn is one end of a pipe. It is opened for overlapped I/O, which gives it deadlines.
type conn struct {
	*os.File
	peer int
}

type address string

func (address) Network() string  { return "npipe" }
func (a address) String() string { return string(a) }

func (c *conn) LocalAddr() net.Addr  { return address(c.Name()) }
func (c *conn) RemoteAddr() net.Addr { return address(c.Name()) }

// PeerPID returns the process at the other end, as the system named it when it connected.
func (c *conn) PeerPID() int { return c.peer }

// Write sends nothing for no data, which a reader would take for the end. It then only checks that the other end is open.
func (c *conn) Write(data []byte) (int, error) {
	if len(data) > 0 {
		return c.File.Write(data)
	}
	raw, err := c.SyscallConn()
	if err != nil {
		return 0, err
	}
	var broken error
	err = raw.Control(func(pipe uintptr) {
		if open, _, cause := peekNamedPipe.Call(pipe, 0, 0, 0, 0, 0); open == 0 {
			broken = cause
		}
	})
	return 0, errors.Join(err, broken)
}

// Is reports whether a connection is of this package's kind. An empty write to one fails once the other end has closed.
func Is(c net.Conn) bool {
	_, is := c.(*conn)
	return is
}

// Dial connects to a path. If nobody listens there, the error is [os.ErrNotExist], and if the listener is frozen, [syscall.EAGAIN].
func Dial(ctx context.Context, path string) (net.Conn, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	name := string(content)
	id, ours := strings.CutPrefix(name, pipePrefix)
	if !ours || id == "" || strings.ContainsAny(id, `\/`) { // as while the file is being written
		return nil, &os.PathError{Op: "dial", Path: path, Err: os.ErrNotExist}
	}
	pipe, err := openWhenFree(ctx, name)
	if err != nil {
		return nil, &os.PathError{Op: "dial", Path: path, Err: err}
	}
	var server uint32
	err = windows.GetNamedPipeServerProcessId(pipe, &server)
	if err == nil {
		err = checkOwner(pipe, server)
	}
	if err != nil {
		_ = windows.CloseHandle(pipe)
		return nil, &os.PathError{Op: "dial", Path: path, Err: err}
	}
	return &conn{File: os.NewFile(uintptr(pipe), name), peer: int(server)}, nil
}

func openWhenFree(ctx context.Context, name string) (windows.Handle, error) {
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return 0, err
	}
	// The listener may learn who we are, and may not act as us.
	const flags = windows.FILE_FLAG_OVERLAPPED | windows.SECURITY_SQOS_PRESENT | windows.SECURITY_IDENTIFICATION
	waits := wake.NewBackoff(time.Millisecond, 20*time.Millisecond)
	for deadline := time.Now().Add(busyFor); time.Now().Before(deadline); {
		pipe, err := windows.CreateFile(wide, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, flags, 0)
		if !errors.Is(err, windows.ERROR_PIPE_BUSY) {
			return pipe, err
		}
		if err := waits.Wait(ctx); err != nil {
			return 0, err
		}
	}
	return 0, syscall.EAGAIN
}

// checkOwner refuses a pipe that another user has made, as anyone can under the name of one that has closed.
// What an administrator makes belongs to their group.
func checkOwner(pipe windows.Handle, server uint32) error {
	owner, err := ownerOf(pipe, server)
	if err != nil {
		return err
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	if !owner.Equals(user.User.Sid) && !owner.IsWellKnown(windows.WinBuiltinAdministratorsSid) {
		return fmt.Errorf("its pipe belongs to another user (%v)", owner)
	}
	return nil
}

// ownerOf falls back on the user of the process that listens. Windows gives every pipe an owner, but Wine gives Node's none.
func ownerOf(pipe windows.Handle, server uint32) (*windows.SID, error) {
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return nil, err
	}
	owner, _, err := security.Owner()
	if err != nil || owner != nil {
		return owner, err
	}
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, server)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing depends on it
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return nil, err
	}
	defer token.Close()
	user, err := token.GetTokenUser()
	if err != nil {
		return nil, err
	}
	return user.User.Sid, nil
}
