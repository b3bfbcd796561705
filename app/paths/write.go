package paths

import (
	"encoding/json"
	"errors"
	"os"
)

// WriteJSON makes or replaces an owner-only file in one step, so that even a crash leaves none half written.
// Writers of the same path must take turns.
func WriteJSON(path string, v any) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(json.NewEncoder(file).Encode(v), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first failure is the one to tell
	}
	return err
}
