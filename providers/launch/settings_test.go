//go:build unix

package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/session"
)

func TestSafeIsRefusedWhereASettingKeepsTheCLIFromAsking(t *testing.T) {
	const (
		cursor = ".cursor/cli-config.json"
		droid  = ".factory/settings.json"
		agy    = ".gemini/antigravity-cli/settings.json"
	)
	for _, c := range []struct{ name, program, file, content, refusal string }{
		{"cursor", "cursor-agent", "other.json", `{"approvalMode": "unrestricted"}`, ""},
		{"cursor", "cursor-agent", cursor, `{"approvalMode": "allowlist"}`, ""},
		{"cursor", "cursor-agent", cursor, `{"version": 1}`, ""},
		{"cursor", "cursor-agent", cursor, `{"approvalMode": "unrestricted"}`, "approvalMode"},
		{"cursor", "cursor-agent", cursor, `{"approvalMode": "not yet invented"}`, "approvalMode"},
		{"cursor", "cursor-agent", cursor, "\ufeff{\r\n// mine\r\n\"approvalMode\": \"unrestricted\",}", "approvalMode"},
		{"cursor", "cursor-agent", cursor, `{"approvalMode": "unre`, "cannot be read"},
		{"droid", "droid", droid, `{"sessionDefaultSettings": {"autonomyLevel": "off"}}`, ""},
		{"droid", "droid", droid, `{"sessionDefaultSettings": {"autonomyLevel": "low"}}`, "autonomyLevel"},
		{"droid", "droid", "shop/.factory/settings.local.json", `{"sessionDefaultSettings": {"autonomyMode": "auto-high"}}`, "autonomyMode"},
		{"antigravity", "agy", agy, `{"toolPermission": "strict"}`, ""},
		{"antigravity", "agy", agy, `{"toolPermission": "always-proceed"}`, "toolPermission"},
	} {
		r := installedAs(t, c.name, "", "")
		home := r.Environment()["HOME"]
		path, dir := filepath.Join(home, c.file), filepath.Join(home, "shop", "src")
		for _, err := range []error{
			os.WriteFile(filepath.Join(home, c.program), []byte("#!/bin/sh\n"), 0o700),
			os.MkdirAll(dir, 0o700),
			os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(c.content), 0o600),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		_, _, err := r.Ready(t.Context(), Opening{Mode: session.Safe, Dir: dir})
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
		if _, _, err := r.Ready(t.Context(), Opening{Mode: session.Auto, Dir: dir}); err != nil && r.rule.Auto != nil {
			t.Errorf("%+v in AUTO: %v", c, err)
		}
	}
}
