package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// WritePreserving replaces a file that the user may have set up by hand. Its mode stays, and so do symbolic links to it.
// A file with several hard links is written in place, since a rename would part it from its other names.
// A read-only file is refused, and a new one is owner-only.
func WritePreserving(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return replaceWithMode(path, data, ownerOnly)
	}
	mode := info.Mode().Perm()
	if mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	if hardLinked(target) {
		return overwrite(target, data)
	}
	return replaceWithMode(target, data, mode)
}

// replaceWithMode hides its draft, so that the program which owns the folder does not load it.
func replaceWithMode(path string, data []byte, mode os.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".agentdeck-*")
	if err != nil {
		return err
	}
	if err := draft.Chmod(mode); err != nil {
		draft.Close()
		_ = os.Remove(draft.Name()) // the first failure is the one to report
		return err
	}
	return commit(draft, path, data, synced)
}

// overwrite grows the file first, so that a full disk leaves its content as it was.
func overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close() // for the early returns
	info, err := file.Stat()
	if err != nil {
		return err
	}
	oldSize := info.Size()
	newSize := int64(len(data))
	if newSize > oldSize {
		if _, err := file.WriteAt(data[oldSize:], oldSize); err != nil {
			undoErr := file.Truncate(oldSize)
			return errors.Join(err, undoErr)
		}
	}
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	if err := file.Truncate(newSize); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}
