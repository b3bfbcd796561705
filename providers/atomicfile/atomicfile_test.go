package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

var writers = map[string]func(path string) error{
	"synced":     func(path string) error { return WriteJSON(path, 7) },
	"unsynced":   func(path string) error { return WriteJSONUnsynced(path, 7) },
	"preserving": func(path string) error { return WritePreserving(path, []byte("7")) },
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantOnlyEntry(t *testing.T, path string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if len(entries) != 1 || entries[0].Name() != filepath.Base(path) {
		t.Errorf("the folder holds %v, want only %s", entries, filepath.Base(path))
	}
}

func TestANewFileIsOwnerOnlyAndLeavesNoDraft(t *testing.T) {
	for name, write := range writers {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			must(t, write(path))
			data, err := os.ReadFile(path)
			must(t, err)
			if len(data) == 0 || data[0] != '7' {
				t.Errorf("the file holds %q", data)
			}
			info, err := os.Stat(path)
			must(t, err)
			if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("its mode is %v", info.Mode())
			}
			wantOnlyEntry(t, path)
		})
	}
}

func TestAFailedRenameLeavesNoDraft(t *testing.T) {
	for name, write := range writers {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "folder")
			must(t, os.MkdirAll(filepath.Join(path, "inside"), 0o700))
			if write(path) == nil {
				t.Fatal("a folder was replaced")
			}
			wantOnlyEntry(t, path)
		})
	}
}

func TestAHardLinkedFileKeepsItsOtherName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	other := path + ".link"
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.Link(path, other))
	for _, want := range []string{"longer than before", "x"} {
		must(t, WritePreserving(path, []byte(want)))
		got, err := os.ReadFile(other)
		must(t, err)
		if string(got) != want {
			t.Errorf("the other name holds %q, want %q", got, want)
		}
	}
}
