//go:build unix

package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"agentdeck/app/paths"
	"agentdeck/providers/catalog"
	"agentdeck/providers/integrate"
)

// site is one CLI's integration in a throwaway home.
type site struct {
	*testing.T
	Target
	setup Setup
}

func newSite(t *testing.T, provider string) *site {
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", "")
	s := &site{T: t, setup: Setup{Paths: paths.Paths{Home: home, State: filepath.Join(home, "state")}, Catalog: catalog.Builtin()}}
	s.aim(provider, filepath.Join(home, "it's my 程序", "agentdeck"))
	return s
}

func (s *site) aim(provider, program string) {
	s.setup.Program = program
	s.Target = s.setup.TargetsIn(provider, []string{filepath.Join(s.setup.Paths.Home, "cli", "home")})[0]
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) save(path, content string, mode os.FileMode) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(content), mode))
}

func (s *site) content() string {
	data, err := os.ReadFile(s.Path)
	s.must(err)
	return string(data)
}

func (s *site) apply(c Change, err error) {
	s.Helper()
	s.must(err)
	s.must(c.Apply())
}

func (s *site) get(path string) string {
	data, err := hujson.Standardize([]byte(strings.TrimPrefix(s.content(), "\ufeff") + "\n"))
	s.must(err)
	return gjson.GetBytes(data, path).String()
}

const theirHook = `{"matcher": "x", "hooks": [{"type": "command", "command": "theirs"}]}`

// ordinary files come back to the byte even with no receipt.
var ordinary = map[string]string{
	"empty object":   "{}\n",
	"comments":       "// top\n{\n  /* a */ \"z\": 1, // one\n  \"a\": 2 // last\n}\n// end",
	"CRLF and BOM":   "\ufeff{\r\n\t\"名字\": \"值\" // 注释\r\n}\r\n",
	"trailing comma": "{\n    \"a\": [1,],\n}",
	"only a comment": "{\n  // nothing yet\n}\n",
	"theirs":         "{\n  \"hooks\": {\n    \"AfterTool\": [\n      " + theirHook + "\n    ]\n  },\n  \"statusLine\": {\"type\": \"command\", \"command\": \"a > b # c\", \"padding\": 0}\n}\n",
}

var odd = map[string]string{
	"no bytes":    "",
	"one line":    `{"a":1,"hooks":{"AfterTool":[` + theirHook + `]}}`,
	"empty lists": `{ "hooks" : { "AfterTool" : [ ] } }`,
	"escapes":     `{"statusLine":{"type":"command","command":"\u0065cho \/"}}`,
}

func TestUninstallRestoresTheBytes(t *testing.T) {
	for _, provider := range []string{"claude", "gemini"} {
		for _, files := range []map[string]string{ordinary, odd} {
			for name, original := range files {
				t.Run(provider+"/"+name, func(t *testing.T) {
					s := newSite(t, provider)
					s.save(s.Path, original, 0o600)
					s.apply(s.Install())
					installed := s.content()
					if !strings.Contains(s.get("@this"), "report --hook "+provider) || !within(original, installed) && name != "escapes" {
						t.Errorf("installed\n%s", installed)
					}
					if strings.Contains(original, "\r") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
						t.Errorf("mixed line ends in %q", installed)
					}
					if again, err := s.Install(); err != nil || !again.Empty() {
						t.Errorf("a second install: %v\n%s", err, again.Diff())
					}
					if left, _ := s.Remove([]byte(installed), false); string(left) != original && ordinary[name] != "" {
						t.Errorf("with no receipt: %q, want %q", left, original)
					}
					if s.apply(s.Uninstall()); s.content() != original {
						t.Errorf("got %q, want %q", s.content(), original)
					}
				})
			}
		}
	}
}

// within reports whether all of old is in whole, in order.
func within(old, whole string) bool {
	for _, r := range old {
		var found bool
		if _, whole, found = strings.Cut(whole, string(r)); !found {
			return false
		}
	}
	return true
}

func TestUninstallRemovesWhatInstallMade(t *testing.T) {
	for _, provider := range catalog.Builtin().Names() {
		if integrate.List(catalog.Builtin(), provider, []string{"home"}, "", integrate.Programs{}) == nil {
			continue
		}
		s := newSite(t, provider)
		s.apply(s.Install())
		s.aim(provider, "/moved/agentdeck")
		s.apply(s.Install())
		s.apply(s.Uninstall())
		if left, _ := os.ReadDir(s.setup.Paths.Home); len(left) > 0 {
			t.Errorf("%s left %v", provider, left)
		}
	}
}

func TestOthersKeepTheirPlaceAndTheirLaterEdits(t *testing.T) {
	s := newSite(t, "gemini")
	s.save(s.Path, ordinary["theirs"], 0o600)
	s.apply(s.Install())
	edited := strings.Replace(s.content(), "true\"}]}\n", "true\"}]}, // mine\n      {\"hooks\": [{\"command\": \"later\"}]}\n", 1)
	s.save(s.Path, edited, 0o600)
	s.aim("gemini", "/moved/agentdeck")
	if state := s.Status().State; state != Outdated {
		t.Errorf("after a move it is %s", state)
	}
	s.apply(s.Install())
	const commands = "hooks.AfterTool.#.hooks.0.command"
	if got, want := s.get(commands), `["theirs","'/moved/agentdeck' report --hook gemini 2>/dev/null || true","later"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.save(s.Path, strings.Replace(s.content(), "{", `{"new": true,`, 1), 0o600)
	s.apply(s.Uninstall())
	if s.get(commands) != `["theirs","later"]` || s.get("new") != "true" || s.get("hooks.@keys") != `["AfterTool"]` || !strings.Contains(s.content(), "// mine") {
		t.Errorf("left\n%s", s.content())
	}
}

func TestAStatusLineThatTheUserChangedIsTheirs(t *testing.T) {
	s := newSite(t, "claude")
	s.save(s.Path, ordinary["theirs"], 0o600)
	s.apply(s.Install())
	installed := s.content()
	s.save(s.Path, strings.Replace(installed, "agentdeck_input=$(cat)", "date; agentdeck_input=$(cat)", 1), 0o600)
	if _, err := s.Uninstall(); err == nil || !strings.Contains(err.Error(), "by hand") {
		t.Errorf("a rewritten chain: %v", err)
	}
	s.save(s.Path, strings.Replace(installed, "a > b", "better", 1), 0o600)
	if s.apply(s.Uninstall()); s.get("statusLine.command") != "better # c" {
		t.Errorf("left\n%s", s.content())
	}
}

func TestALinkAndItsModeSurvive(t *testing.T) {
	s := newSite(t, "gemini")
	dotfile := filepath.Join(s.setup.Paths.Home, "dotfiles", "gemini.json")
	s.save(dotfile, "{}", 0o600)
	s.must(os.Chmod(dotfile, 0o664))
	s.must(os.MkdirAll(filepath.Dir(s.Path), 0o700))
	s.must(os.Symlink(dotfile, s.Path))
	for _, plan := range []func() (Change, error){s.Install, s.Uninstall} {
		s.apply(plan())
		info, err := os.Stat(dotfile)
		s.must(err)
		if to, _ := os.Readlink(s.Path); to != dotfile || info.Mode() != 0o664 {
			t.Errorf("links to %q, with mode %v", to, info.Mode())
		}
	}
}

func TestAFileThatCannotBeChangedIsLeftAloneWithTheReason(t *testing.T) {
	for content, reason := range map[string]string{
		"{\n\"a\": oops}": "line 2", "[]": "not a JSON object", "\xff\xfe{\x00}\x00": "UTF-8",
		`{"hooks": []}`: `"hooks" should start with {`, `{"hooks": {"AfterTool": null}}`: `"AfterTool"`, "{}": "read-only",
	} {
		s := newSite(t, "gemini")
		s.save(s.Path, content, 0o400)
		c, err := s.Install()
		if err == nil && strings.Contains(c.Diff(), `+  "hooks": {`) {
			err = c.Apply()
		}
		if err == nil || !strings.Contains(err.Error(), reason) || s.content() != content {
			t.Errorf("%q became %q: %v", content, s.content(), err)
		}
	}
}

func TestASaveWhileThePersonDecidesIsNotLost(t *testing.T) {
	s := newSite(t, "claude")
	c, err := s.Install()
	s.must(err)
	s.save(s.Path, `{"model":"x"}`, 0o600)
	if c.Apply() == nil || s.get("model") != "x" {
		t.Errorf("left %s", s.content())
	}
}

// secretive files have SECRET on the lines that an install changes.
var secretive = map[string]string{
	"one line":    `{"env":{"KEY":"sk-SECRET"},"pin":9876543,"allow":{"https://a/SECRET":true},"hooks":{"AfterTool":[{"hooks":[{"command":"SECRET"}]}]}}`,
	"last member": "{\n  \"apiKey\": \"SECRET\" // was SECRET\n}\n",
	"status line": "{\n  \"statusLine\": {\n    \"type\": \"command\",\n    \"command\": \"curl -H 'Authorization: Bearer SECRET' x\" /* SECRET */\n  }\n}\n",
	"escapes":     `{"statusLine":{"type":"command","command":"curl https:\/\/a\/SECRET \u003e \/dev\/null \u0026\u0026 echo SECRET"}}`,
}

func TestNoDiffOrReceiptHoldsTheUsersValues(t *testing.T) {
	for _, provider := range []string{"claude", "gemini"} {
		for name, original := range secretive {
			t.Run(provider+"/"+name, func(t *testing.T) {
				s := newSite(t, provider)
				s.save(s.Path, original, 0o600)
				install, err := s.Install()
				s.apply(install, err)
				receipt := readReceipt(s.receiptPath())
				uninstall, err := s.Uninstall()
				s.apply(uninstall, err)
				for _, diff := range []string{install.Diff(), uninstall.Diff()} {
					if strings.Contains(diff, "SECRET") || strings.Contains(diff, "9876543") || !strings.Contains(diff, "report --hook "+provider) {
						t.Errorf("the diff is\n%s", diff)
					}
				}
				if kept := fmt.Sprintf("%+v", receipt); strings.Contains(kept, "SECR") || receipt.Homes == nil {
					t.Errorf("the receipt is %s", kept)
				}
				if s.content() != original {
					t.Errorf("it was left as %q", s.content())
				}
			})
		}
	}
}

func TestNoErrorOrPluginDiffHoldsTheUsersValues(t *testing.T) {
	s := newSite(t, "gemini")
	for _, broken := range []string{`{"key": sk-SECRET}`, `{"key": "C:\SECRET"}`} {
		s.save(s.Path, broken, 0o600)
		if detail := s.Status().Detail; strings.Contains(detail, "SECRET") || !strings.Contains(detail, "line 1") {
			t.Errorf("%s: %s", broken, detail)
		}
	}
	s = newSite(t, "pi")
	s.apply(s.Install())
	s.save(s.Path, s.content()+"const key = 'SECRET'\n", 0o600)
	for _, plan := range []func() (Change, error){s.Install, s.Uninstall} {
		c, err := plan()
		s.must(err)
		if diff := c.Diff(); strings.Contains(diff, "SECRET") || !strings.Contains(diff, "-…") {
			t.Errorf("the diff is\n%s", diff)
		}
	}
}

func TestAHardLinkSurvives(t *testing.T) {
	const original = "{\n  \"a\": 1\n}\n"
	s := newSite(t, "gemini")
	s.save(s.Path, original, 0o600)
	other := filepath.Join(s.setup.Paths.Home, "dotfile")
	s.must(os.Link(s.Path, other))
	for _, plan := range []func() (Change, error){s.Install, s.Uninstall} {
		s.apply(plan())
		if data, err := os.ReadFile(other); err != nil || string(data) != s.content() {
			t.Errorf("the other name has %q (%v), and this one %q", data, err, s.content())
		}
	}
	if s.content() != original {
		t.Errorf("it was left as %q", s.content())
	}
}

func TestCommandsWorkFromAnOddPathAndBlockNothingWithoutIt(t *testing.T) {
	for provider, c := range map[string]struct{ path, prints string }{
		"gemini": {"hooks.AfterTool.0.hooks.0.command", ""},
		"claude": {"statusLine.command", "it's {\"a\":\"$b \\n 100%\"}\n"},
	} {
		const input = "{\"a\":\"$b \\n 100%\"}\n"
		s := newSite(t, provider)
		s.save(s.Path, `{"statusLine": {"type": "command", "command": "printf \"it's \"; cat # mine"}}`, 0o600)
		s.apply(s.Install())
		program := s.setup.Program
		run := func() {
			cmd := exec.Command("/bin/sh", "-c", s.get(c.path))
			cmd.Stdin = strings.NewReader(input)
			if out, err := cmd.CombinedOutput(); err != nil || string(out) != c.prints {
				t.Errorf("%s: %v: %q", provider, err, out)
			}
		}
		s.save(program, "#!/bin/sh\n{ echo \"$@\"; cat; } >\"$0.got\"", 0o700)
		run()
		if got, _ := os.ReadFile(program + ".got"); string(got) != "report --hook "+provider+"\n"+input {
			t.Errorf("%s was given %q", provider, got)
		}
		s.must(os.Remove(program))
		run()
	}
}

func TestHooksNameTheSmallExecutableOnceItIsThere(t *testing.T) {
	s := newSite(t, "gemini")
	program := s.setup.Program
	s.apply(s.Install())
	hook := filepath.Join(filepath.Dir(program), "agentdeck-hook")
	s.save(hook, "", 0o700)
	s.aim("gemini", program)
	if state := s.Status().State; state != Unheard {
		t.Errorf("hooks that call agentdeck itself still work, but are %s", state)
	}
	s.apply(s.Install())
	if strings.Contains(s.content(), "/agentdeck' report") || !strings.Contains(s.content(), "/agentdeck-hook' report") {
		t.Errorf("the hooks are:\n%s", s.content())
	}
	s.must(os.Remove(hook))
	s.aim("gemini", program)
	if state := s.Status().State; state != Outdated {
		t.Errorf("hooks that call a file which is gone are %s", state)
	}
}

func TestAnExtensionThatNeedsOtherCommandsKeepsAgentdeck(t *testing.T) {
	s := newSite(t, "pi")
	s.save(filepath.Join(filepath.Dir(s.setup.Program), "agentdeck-hook"), "", 0o700)
	s.aim("pi", s.setup.Program)
	s.apply(s.Install())
	if !strings.Contains(s.content(), s.setup.Program+`"`) {
		t.Error("the extension does not name agentdeck")
	}
}
