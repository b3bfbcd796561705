//go:build unix

package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
)

// installedAs returns the recipe of a CLI whose program prints a text for its version. A rule file may be given.
func installedAs(t *testing.T, name, text, ruleFile string) Recipe {
	t.Helper()
	dir := t.TempDir()
	files := map[string]string{name: "#!/bin/sh\nprintf '" + text + "'\n"}
	if ruleFile != "" {
		files["own.toml"] = fmt.Sprintf("name = %q\n%s", name, ruleFile)
	}
	for file, content := range files {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	c, err := catalog.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	r, err := NewRecipe(c, name, map[string]string{"PATH": dir, "HOME": dir})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSafeIsRefusedWhereAnUnprovedVersionCouldIgnoreIt(t *testing.T) {
	const (
		byVariable = "launch = {command = ['robo'], safe.env.ASK = '1', auto = {}}"
		byFile     = "launch = {command = ['robo'], safe.args = ['--rules', '/etc/ask'], auto = {}}"
		byFlag     = "launch = {command = ['robo'], safe.args = ['--ask'], auto = {}}"
		tested     = "tested = '1.4'\n"
	)
	for _, c := range []struct{ name, prints, ruleFile, refusal string }{
		{name: "opencode", prints: "1.0.1"},
		{name: "opencode", prints: "opencode v2.9.0"},
		{name: "opencode", prints: "opencode v3.0.0", refusal: "1 and 2 of OpenCode, and OpenCode 3.0.0"},
		{name: "opencode", prints: `wrapper 1.2\n3.0.0`, refusal: "OpenCode 3.0.0"},
		{name: "opencode", prints: "", refusal: "gave no version"},
		{name: "opencode", prints: "3.0.0", ruleFile: "launch = {command = ['opencode'], safe.env.A = 'b', auto = {}}", refusal: "OpenCode 3.0.0"},
		{name: "copilot", prints: `GitHub Copilot CLI 2.0.1.\nRun update.`, refusal: " 2.0.1 "},
		{name: "pi", prints: "2.0.0", refusal: "pi 2.0.0"},
		{name: "pi", prints: ""},
		{name: "claude", prints: "9.0.0"},
		{name: "robo", prints: "1.9", ruleFile: tested + byVariable},
		{name: "robo", prints: "2.0", ruleFile: tested + byVariable, refusal: "robo 2.0"},
		{name: "robo", prints: "1.4", ruleFile: byVariable, refusal: "set tested"},
		{name: "robo", prints: "2.0", ruleFile: tested + byFile, refusal: "robo 2.0"},
		{name: "robo", prints: "2.0", ruleFile: tested + byFlag},
	} {
		r := installedAs(t, c.name, c.prints, c.ruleFile)
		errs := map[string]error{}
		_, _, errs["in a terminal"] = r.Ready(t.Context(), Opening{Mode: session.Safe, Files: t.TempDir()})
		if c.name != "robo" {
			_, errs["as a task"] = r.Headless(t.Context(), provider.Job{Prompt: "x"})
		}
		for how, err := range errs {
			if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
				t.Errorf("%+v, %s: got %v", c, how, err)
			}
		}
		if _, _, err := r.Ready(t.Context(), Opening{Mode: session.Auto, Files: t.TempDir()}); err != nil {
			t.Errorf("%+v, in AUTO: %v", c, err)
		}
	}
}

func TestALaterMajorVersionGetsItsOwnSafeBesideTheUsersSettings(t *testing.T) {
	const variable = "OPENCODE_CONFIG_CONTENT"
	r := installedAs(t, "opencode", "opencode v2.2.5", "")
	r.Login[variable] = `{"model":"mine"}`
	argv, env, err := r.Ready(t.Context(), Opening{Mode: session.Safe, Files: filepath.Join(t.TempDir(), `a"b`)})
	if err != nil || !filepath.IsAbs(argv[0]) || argv[1] != "--standalone" {
		t.Fatalf("got %q, %v", argv, err)
	}
	plugin := gjson.Get(env[variable], "plugins.0").Str
	if _, err := os.Stat(filepath.Join(plugin, "index.ts")); err != nil || gjson.Get(env[variable], "model").Str != "mine" {
		t.Errorf("got %s, and %v", env[variable], err)
	}
}

func TestAProgramIsNotRunForAVersionThatDecidesNothing(t *testing.T) {
	r := installedAs(t, "robo", "1.0", "launch = {command = ['robo'], safe.args = ['--rules', '/etc/ask']}")
	r, err := r.check(t.Context(), r.rule, session.Safe, t.TempDir())
	if r.Version != "" || err != nil {
		t.Errorf("it was asked, and said %q: %v", r.Version, err)
	}
}
