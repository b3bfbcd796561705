package integration

import (
	"errors"
	"os"
	"path/filepath"
)

// write replaces a file in one step. A link to it, and its mode, stay as they are.
// One that has other names too is written in place, since a rename would part it from them.
func write(path string, data []byte) error {
	mode := os.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if mode&0o200 == 0 {
			return errors.New("it is read-only")
		}
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
		if hardLinked(path) {
			return overwrite(path, data)
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".agentdeck-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// overwrite grows the file first, so that a full disk leaves its content as it was.
func overwrite(path string, data []byte) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if size := info.Size(); int64(len(data)) > size {
		if _, err := file.WriteAt(data[size:], size); err != nil {
			return errors.Join(err, file.Truncate(size))
		}
	}
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return err
	}
	return file.Sync()
}
