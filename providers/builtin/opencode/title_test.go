package opencode

import (
	"testing"

	"agentdeck/providers/provider"
)

func TestATitleMadeFromTheFirstPromptIsHiddenInItsForksToo(t *testing.T) {
	f := newFixture(t)
	f.exec(`ALTER TABLE session ADD time_archived`)
	for _, c := range []struct{ id, title, prompt, want string }{
		{"generated", "Login repair", "ZEBRA please", "Login repair"},
		{"its-fork", "Login repair (fork #1)", "ZEBRA please", "Login repair (fork #1)"},
		{"run", "ZEBRA please", `"ZEBRA please"`, ""},
		{"empty-fork", "ZEBRA please (fork #1)", "something else", ""},
		{"long", "ZEBRA plea...", "ZEBRA please", ""},
	} {
		f.create(c.id, nil, c.title)
		at := f.message(`{"role":"user"}`)
		f.exec(`INSERT INTO part VALUES (?1 || ?2, ?1 || ?2, ?1, json_object('type', 'text', 'text', ?3))`, at, c.id, c.prompt)
		f.step()
		f.show("OC | " + c.title)
		f.Look()
		past, err := f.w.History(t.Context(), f.w.agent, provider.Query{Prefix: c.id, Limit: 9})
		if err != nil || len(past) != 1 || past[0].Title != c.want || f.Facts.Title != c.want || f.Facts.Conversation != c.id {
			t.Errorf("%s: want %q, got %+v live and %+v in Resume: %v", c.id, c.want, f.Facts, past, err)
		}
		f.end(stop)
	}
}
