// Package atomicfile replaces a file in one step, so that a reader finds the old content or the new, and never a part.
package atomicfile

import (
	"encoding/json"
	"os"
	"strconv"
)

const ownerOnly = 0o600

// WriteJSON makes or replaces an owner-only file that holds v, and that stays whole even if the machine goes down.
// Writers of the same path must take turns.
func WriteJSON(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	draft, err := createDraft(path + ".new")
	if err != nil {
		return err
	}
	return commit(draft, path, append(data, '\n'), synced)
}

// WriteJSONUnsynced is like [WriteJSON], but does not wait for the disk. It is for a file that is written often,
// or means nothing after a reboot. Several processes may write the same path at once; goroutines must take turns.
func WriteJSONUnsynced(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	draft, err := createDraft(path + "." + strconv.Itoa(os.Getpid()))
	if err != nil {
		return err
	}
	return commit(draft, path, data, unsynced)
}

func createDraft(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, ownerOnly)
}

// durability says whether a write waits for the disk.
type durability bool

const (
	synced   durability = true
	unsynced durability = false
)

// commit writes data to the draft, and renames it to path. After a failure the draft is gone, and path is as it was.
func commit(draft *os.File, path string, data []byte, d durability) error {
	err := writeAndClose(draft, data, d)
	if err == nil {
		err = Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first failure is the one to report
	}
	return err
}

func writeAndClose(file *os.File, data []byte, d durability) error {
	defer file.Close() // for the early returns
	if _, err := file.Write(data); err != nil {
		return err
	}
	if d == synced {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	return file.Close()
}
