package claude

import (
	"fmt"
	"strings"
	"testing"

	"agentdeck/providers/provider"
)

func TestATitleShowsOnlyWhereItsOriginIsProved(t *testing.T) {
	const (
		own    = `{"type":"user","cwd":"/src","message":{"content":"ZEBRA"},"timestamp":"$T"}`
		copied = `{"type":"user","cwd":"/src","message":{"content":"ZEBRA"},"timestamp":"$T","forkedFrom":{"sessionId":"old"}}`
	)
	custom := func(name string) string { return fmt.Sprintf(`{"type":"custom-title","customTitle":%q}`, name) }
	generated := func(name string) string { return fmt.Sprintf(`{"type":"ai-title","aiTitle":%q}`, name) }
	ran := func(command, args string) string {
		return fmt.Sprintf(`{"type":"system","subtype":"local_command","timestamp":"$T","commandRun":{"command":%q,"args":%q}}`, command, args)
	}
	const ranInOlder = `{"type":"system","subtype":"local_command","timestamp":"$T",` +
		`"content":"<command-name>/branch</command-name>\n <command-message>branch</command-message>\n <command-args>mine</command-args>"}`
	filler := fmt.Sprintf(`{"type":"attachment","text":%q}`, strings.Repeat("x", 300<<10))
	for why, c := range map[string]struct {
		name, source string
		records      []string
		want         string
	}{
		"generated":          {"Login", "auto", []string{own, generated("Login")}, "Login"},
		"named":              {"mine", "user", []string{own, generated("Login"), custom("mine")}, "mine"},
		"a job":              {"ZEBRA", "", []string{own}, ""},
		"/fork":              {"Login ⑂ ZEBRA", "auto", []string{generated("Login ⑂ ZEBRA"), own}, ""},
		"/branch":            {"ZEBRA (Branch)", "user", []string{copied, custom("ZEBRA (Branch)"), ran("branch", "")}, ""},
		"/branch and /clear": {"ZEBRA (Branch 2)", "user", []string{custom("ZEBRA (Branch 2)"), own}, ""},
		"a copy's new form":  {"Copy of ZEBRA", "user", []string{copied, custom("Copy of ZEBRA")}, ""},
		"/branch NAME":       {"mine", "user", []string{copied, custom("mine"), ran("branch", "mine")}, "mine"},
		"an older /branch":   {"mine", "user", []string{copied, custom("mine"), ranInOlder}, "mine"},
		"a renamed branch":   {"mine", "user", []string{copied, filler, ran("rename", "mine"), filler, custom("mine")}, "mine"},
	} {
		f := newFixture(t)
		f.write(c.records...)
		f.set(fields{"name": c.name, "nameSource": c.source})
		f.Look()
		past, err := cli{}.History(t.Context(), provider.Agent{Home: f.Home}, provider.Query{Limit: 9})
		if err != nil || len(past) != 1 || past[0].Title != c.want || f.Facts.Title != c.want {
			t.Errorf("%s: want %q, got %q live and %+v in Resume: %v", why, c.want, f.Facts.Title, past, err)
		}
	}
}
