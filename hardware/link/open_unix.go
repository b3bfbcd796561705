//go:build unix

package link

import (
	"errors"
	"reflect"
	"syscall"

	"go.bug.st/serial"
)

// openExclusive adds two things for which the library has no option. The lock
// is how mpremote and Thonny claim a port. Close-on-exec keeps a long-lived
// child, such as a tmux server, from holding the port for ever.
func openExclusive(name string, mode *serial.Mode) (serial.Port, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	port, err := serial.Open(name, mode)
	if err != nil {
		return nil, err
	}
	fd := int(reflect.ValueOf(port).Elem().FieldByName("handle").Int())
	syscall.CloseOnExec(fd)
	if err := syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		port.Close()
		return nil, errLocked
	}
	return port, nil
}
