package config

import (
	"strings"
	"testing"
	"time"

	"agentdeck/providers/catalog"
)

func TestAGrantGoesAtOnceAndComesOnlyWithApproval(t *testing.T) {
	settings := func(table string) Settings {
		c, err := load(t, "profiles.work = {provider = 'claude'}\n[grants]\n"+table)
		if err != nil {
			t.Fatal(err)
		}
		return Settings{Config: c, Catalog: catalog.Builtin()}
	}
	for _, c := range []struct{ approved, saved, holds, waits string }{
		{"", "", "none", ""},
		{"", "default = ['read']", "none", "grants.default.read"},
		{"claude = ['read', 'write']", "claude = ['write', 'read', 'read']", "read,write", ""},
		{"claude = ['read', 'write']", "claude = ['read']", "read", ""},
		{"claude = ['read', 'write']", "claude = ['read', 'fan']", "read", "grants.claude.fan"},
		{"claude = ['admin']", "claude = ['admin']", "read,write,fan,admin", ""},
		{"claude = ['admin']", "claude = ['write', 'respond']", "write", "grants.claude.respond"},
		{"claude = ['read']", "claude = ['admin']", "read", "grants.claude.admin grants.claude.fan grants.claude.write"},
		{"codex = ['write']", "codex = ['write']", "none", ""},
		{"work = ['fan']\ndefault = ['read']", "work = ['fan']\ndefault = ['read']\nclaude = []", "read,fan", ""},
	} {
		_, all := settings(c.approved).Unapproved()
		inForce, _, waiting := settings(c.saved).Restrict(Approved{}.With(all), time.Now())
		var keys []string
		for _, change := range waiting {
			keys = append(keys, change.Key)
		}
		if holds, waits := inForce.Granted("claude", "work").String(), strings.Join(keys, " "); holds != c.holds || waits != c.waits {
			t.Errorf("from %q to %q: it holds %s, and %q waits; want %s and %q", c.approved, c.saved, holds, waits, c.holds, c.waits)
		}
	}
}

func TestAProfilesGrantsAreOnlyForItsOwnCLI(t *testing.T) {
	c, err := load(t, "profiles.work = {provider = 'claude'}\ngrants = {work = ['fan'], claude = ['write']}")
	if got := c.Granted("codex", "work") | c.Granted("codex", "claude"); err != nil || got != 0 {
		t.Errorf("got %s, %v", got, err)
	}
}
