package link

import "go.bug.st/serial"

// Windows opens every port exclusively.
func openExclusive(name string, mode *serial.Mode) (serial.Port, error) {
	return serial.Open(name, mode)
}
