package raise

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/ui/uitest"
)

func TestOnlyAFolderIsOpened(t *testing.T) {
	said := uitest.Programs(t, map[string]string{"xdg-open": ""})
	dir := t.TempDir()
	file := filepath.Join(dir, "run.desktop")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{file, ".", filepath.Join(dir, "gone")} {
		if Folder(t.Context(), path) == nil {
			t.Errorf("%s was opened", path)
		}
	}
	if err := Folder(t.Context(), dir); err != nil || strings.Count(said(), "xdg-open|file:///") != 1 {
		t.Errorf("%v, after %q", err, said())
	}
}
