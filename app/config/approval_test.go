package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// settingsOf reads a config, and a rule file if one is given.
func settingsOf(t *testing.T, doc string, rules ...string) Settings {
	t.Helper()
	file := File{Path: filepath.Join(t.TempDir(), "config.toml")}
	dir := t.TempDir()
	if err := os.WriteFile(file.Path, []byte(doc), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		if err := os.WriteFile(filepath.Join(dir, "robo.toml"), []byte(rule), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := file.Settings(dir)
	if err != nil || s.RulesErr != nil {
		t.Fatal(err, s.RulesErr)
	}
	return s
}

func approve(s Settings) Approved {
	_, all := s.Unapproved()
	_, kept, _ := s.Restrict(Approved{}.With(all), time.Now())
	return kept
}

// restarted returns what the store would give back.
func restarted(approved Approved) Approved {
	stored := Approved{}
	for key, a := range approved {
		stored[key] = Approval{Digest: a.Digest, Plain: a.Plain, Removed: a.Removed}
	}
	return stored
}

func TestNoSecretIsShownOrStored(t *testing.T) {
	const doc = `
focus.command = ["sh", "-c", "raise --token SECRET"]
providers.claude.command = ["claude", "--api-key=SECRET", "--key", "SECRET", "-pSECRET"]
delegate.allow.claude = ["Bash(go test:*)", "Bash(curl -u me:SECRET:*)", "Bash(curl https://a/SECRET)"]
push.a.command = ["curl", "-H", "Authorization: Bearer SECRET", "https://a/SECRET"]
push.b = {webhook = "https://chat.example/a@SECRET?SECRET", token_env = "tk_SECRET"}
hosts = [{name = "far", ssh = "me@far", command = "KEY=SECRET agentdeck --x 'a SECRET'"}]
[profiles.work]
provider = "claude"
command = ["wrap", "SECRET"]
env = {PROXY = "http://me:SECRET@proxy:1", ODD = "http://SECRET:1/2@proxy", HEADERS = "X: SECRET", PLAIN = "SECRET"}
[profiles.cache]
provider = "claude"
env = {REDIS = "redis://cache,password=SECRET", SQL = "sqlserver://db;password=SECRET"}`
	const rule = `name = "robo"
[launch]
command = ["robo", "SECRET"]
resume = ["--id={id}", "SECRET"]
safe = {args = ["SECRET"], env = {KEY = "SECRET"}}
auto = {args = ["SECRET"], env = {KEY = "SECRET"}, json = {CONFIG = '{"key":"SECRET"}'}}
major.2.safe = {args = ["SECRET"], env = {KEY = "SECRET"}, json = {CONFIG = '{"key":"SECRET"}'}}
major.2.auto = {args = ["SECRET"]}`
	s := settingsOf(t, doc, rule)
	_, added := s.Unapproved()
	approved := approve(s)
	edit := strings.NewReplacer("SECRET", "SECRET2")
	_, _, edited := settingsOf(t, edit.Replace(doc), edit.Replace(rule)).Restrict(approved, time.Now())
	if len(added) != 11 || len(edited) != 10 {
		t.Errorf("%d changes wait at first, and %d after the edit", len(added), len(edited))
	}
	shown := fmt.Sprint(added, edited)
	if all := shown + fmt.Sprint(restarted(approved)); strings.Contains(all, "SECRET") {
		t.Error(all)
	}
	for _, want := range []string{`["claude","--api-key=…","--key","…","…"]`, `"PROXY":"http://proxy:1/…"`, "Bash(go test:*)", "chat.example", "me@far"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%s is not in %s", want, shown)
		}
	}
	if inForce, _, waiting := s.Restrict(restarted(approved), time.Now()); waiting != nil || inForce.Profiles["work"].Env["PLAIN"] != "SECRET" {
		t.Errorf("after a restart %v waits, and the profile is %v", waiting, inForce.Profiles["work"])
	}
}

func TestNoMistakeRepeatsASecret(t *testing.T) {
	for _, doc := range []string{
		"SECRET==",
		"push.a = {ntfy = 'https://a/b', token_file = 'SECRET'}",
		"push.a.command = ['curl -H \"X: SECRET\"']",
		"focus.command = ['KEY=SECRET', 'raise']",
		"hosts = [{name = 'a', ssh = 'me:SECRET@a'}]",
		"profiles.a = {provider = 'pi', env = {'KEY=SECRET' = ''}}",
		"profiles.a = {provider = 'pi', env = {'KEY:SECRET' = ''}}",
		"profiles.a = {provider = 'pi', env = 'KEY=SECRET'}",
		"push.a.command = ['https://chat.example/SECRET']",
		"[profiles.a.env]\nKEY = \"SECRET",
		`delegate.allow.pi = ["a\tSECRET"]`,
	} {
		if _, err := load(t, doc); err == nil || strings.Contains(err.Error(), "SECRET") || !strings.Contains(err.Error(), "config.toml:") {
			t.Errorf("%q: %v", doc, err)
		}
	}
}

func TestWhatAnEditLeavesInForce(t *testing.T) {
	const doc = "providers.pi.command = ['old']\nfocus.command = ['old', 'word']\nprofiles.a = {provider = 'pi', command = ['old'], env = {K = 'one'}}"
	approved := approve(settingsOf(t, doc))
	commands := settingsOf(t, strings.ReplaceAll(doc, "old", "new"))

	s, _, _ := commands.Restrict(approved, time.Now())
	if !slices.Equal(s.Focus.Command, []string{"old", "word"}) || !slices.Equal(s.Profiles["a"].Command, []string{"old"}) {
		t.Errorf("while running: %v and %v", s.Focus, s.Profiles)
	}
	s, _, _ = commands.Restrict(restarted(approved), time.Now())
	if !slices.Equal(s.Providers["pi"].Command, []string{"old"}) || s.Focus.Command != nil || len(s.Profiles) > 0 {
		t.Errorf("after a restart: %v, %v and %v", s.Providers, s.Focus, s.Profiles)
	}
	s, _, waiting := settingsOf(t, strings.ReplaceAll(doc, "one", "two")).Restrict(approved, time.Now())
	if len(s.Profiles) > 0 || len(waiting) != 1 {
		t.Errorf("with its env edited: %v, and %v waits", s.Profiles, waiting)
	}
}

func TestAnApprovalRevivesOnlyIfItsSettingReturnsSoon(t *testing.T) {
	whole, empty := settingsOf(t, "focus.command = ['a']"), settingsOf(t, "")
	removed := time.Now()
	for gone, revives := range map[time.Duration]bool{0: true, ReviveWithin: true, ReviveWithin + time.Second: false, -time.Hour: false} {
		s, kept, _ := empty.Restrict(approve(whole), removed)
		if s.Focus.Command != nil {
			t.Fatal("the removal is not instant")
		}
		s, kept, _ = settingsOf(t, "focus.command = ['b']").Restrict(kept, removed.Add(gone/2))
		if s.Focus.Command != nil {
			t.Errorf("another value brought %v into force", s.Focus.Command)
		}
		s, _, waiting := whole.Restrict(restarted(kept), removed.Add(gone))
		if (s.Focus.Command != nil) != revives || (waiting == nil) != revives {
			t.Errorf("after %v, %v is in force and %v waits", gone, s.Focus.Command, waiting)
		}
	}
}
