package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentdeck/providers/catalog"
)

func FuzzConfig(f *testing.F) {
	example, err := os.ReadFile("example.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(regexp.MustCompile(`(?m)^# ?(\[|\w+ = )`).ReplaceAllString(string(example), "$1"))
	f.Add("[[hosts]]\nname = 'a'\nssh = 'me@a'\n[push.b]\nwebhook = 'https://b/c'\ndelay = '1m'\n[profiles.c]\nprovider = 'pi'\nhome = '~/c'")
	catalog, file := catalog.Builtin(), File{Path: filepath.Join(f.TempDir(), "config.toml")}
	f.Fuzz(func(t *testing.T, doc string) {
		if err := os.WriteFile(file.Path, []byte(doc), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := file.Load(catalog.Check)
		if err != nil && !strings.HasPrefix(err.Error(), file.Path) {
			t.Errorf("the error names no file: %v", err)
		}
		if s, _ := (Settings{Config: c, Catalog: catalog}).Unapproved(); s.AllowAuto || len(s.Hosts)+len(s.Push) > 0 {
			t.Errorf("with nothing approved, %+v is in force", s.Config)
		}
	})
}
