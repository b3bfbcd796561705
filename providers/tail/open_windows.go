package tail

import (
	"os"

	"golang.org/x/sys/windows"
)

// Open opens a CLI's file for reading, and leaves the CLI free to rename or delete it, which [os.Open] does not.
func Open(path string) (*os.File, error) {
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	var h windows.Handle
	name, err := windows.UTF16PtrFromString(path)
	if err == nil {
		h, err = windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	}
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(h), path), nil
}
