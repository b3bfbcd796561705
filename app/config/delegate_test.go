package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABadDelegateSettingIsNamed(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "config.toml")}
	for line, want := range map[string]string{
		"max_tasks = 0":        "use 1 or more",
		"timeout = '0s'":       "above zero",
		"allow.a = ['']":       "not the name of a tool",
		"allow.a = ['--yolo']": "not the name of a tool",
	} {
		if err := os.WriteFile(file.Path, []byte("[delegate]\n"+line), 0o600); err != nil {
			t.Fatal(err)
		}
		key, _, _ := strings.Cut(line, " ")
		if _, err := file.Load(func(string) error { return nil }); err == nil || !strings.Contains(err.Error(), "delegate."+key) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
