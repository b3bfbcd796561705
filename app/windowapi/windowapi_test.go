package windowapi

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentdeck/core/protocol/local"
)

func TestAFolderIsListedFromTheNearestThatExists(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"b/c", "A"} {
		if err := os.MkdirAll(filepath.Join(home, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.WriteFile(filepath.Join(home, "x.UF2"), nil, 0o600), os.WriteFile(filepath.Join(home, "y.txt"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	var r Real
	r.Paths.Home = home
	want := []local.Entry{{Name: "A"}, {Name: "b"}, {Name: "x.UF2", File: true}}
	for _, path := range []string{"", "relative", filepath.Join(home, "gone", "too")} {
		got, err := r.ListFolder(t.Context(), local.FolderQuery{Path: path, Suffix: ".uf2"})
		if err != nil || got.Path != home || !slices.Equal(got.Entries, want) {
			t.Errorf("%q lists %+v, %v", path, got, err)
		}
	}
}
