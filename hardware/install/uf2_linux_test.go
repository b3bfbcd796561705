package install

import (
	"errors"
	"io/fs"
	"os"
	"testing"
)

// The null device takes any write and refuses a sync, which shows that one was asked for.
func TestAnImageIsSyncedToTheDrive(t *testing.T) {
	err := writeThrough(os.DevNull, []byte("UF2"))
	if failure, ok := errors.AsType[*fs.PathError](err); !ok || failure.Op != "sync" {
		t.Errorf("got %v, want the refusal of a sync", err)
	}
}
