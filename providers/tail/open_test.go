package tail

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileBeingReadCanBeRenamedAndDeleted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := errors.Join(os.Rename(path, path+".old"), os.Remove(path+".old")); err != nil {
		t.Error(err)
	}
	if _, err := ReadFile(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("reading it afterwards gave %v", err)
	}
}
