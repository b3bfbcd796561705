package copilot

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func FuzzLogNamesNoOtherFolder(f *testing.F) {
	f.Add("2026-01-02T15:04:05.678Z [INFO] Registering foreground session: a-1\r\n")
	path := filepath.Join(f.TempDir(), "log")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		(&processLog{path: path}).read(func(id string, _ time.Time) {
			if id != filepath.Base(id) || !filepath.IsLocal(id) {
				t.Errorf("it names the conversation %q", id)
			}
		})
	})
}
