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

func TestATitleMadeFromACommandsArgumentsOrAnUndonePromptIsHidden(t *testing.T) {
	const inTemplate = `{"type":"text","text":"Review please, with ZEBRA in mind."}`
	for name, c := range map[string]struct{ title, part, undone, want string }{
		"generated":    {title: "Login repair", part: inTemplate, want: "Login repair"},
		"command":      {title: "ZEBRA please", part: inTemplate},
		"for subagent": {title: "ZEBRA please", part: `{"type":"subtask","prompt":"Review ZEBRA please now."}`},
		"undone":       {title: "ZEBRA please", part: `{"type":"text","text":"Other"}`, undone: "ZEBRA please"},
	} {
		f := newFixture(t)
		f.exec(`ALTER TABLE session ADD time_archived; ALTER TABLE session ADD permission DEFAULT '[{"permission":"plan_enter"}]';
			CREATE TABLE event (aggregate_id, seq INTEGER PRIMARY KEY, type, data)`)
		f.create("a", nil, c.title)
		f.exec(`INSERT INTO part VALUES (?1 || 'a', ?1 || 'a', ?1, ?2)`, f.message(`{"role":"user"}`), c.part)
		f.exec(`INSERT INTO event (aggregate_id, type, data)
			VALUES ('a', 'message.part.updated.1', json_object('part', json_object('messageID', 'gone', 'type', 'text', 'text', ?)))`, c.undone)
		past, err := f.w.History(t.Context(), f.w.agent, provider.Query{Limit: 9})
		if err != nil || len(past) != 1 || past[0].Title != c.want {
			t.Errorf("%s: want %q, got %+v: %v", name, c.want, past, err)
		}
	}
}

func TestVersion2HidesATitleMadeFromAGoalOrAnUndonePrompt(t *testing.T) {
	const goal = `{"metadata":{"source":"goal"},"text":"Work on <objective>ZEBRA goal</objective> now.","description":"Goal: ZEBRA goal"}`
	for name, change := range map[string]func(*fixture2){
		"goal":            func(f *fixture2) { f.add("a", "synthetic", goal) },
		"goal with files": func(f *fixture2) { f.add("a", "user", goal) },
		"goal with no message yet": func(f *fixture2) {
			f.exec(`CREATE TABLE kv (key, value); INSERT INTO kv VALUES ('plugin:006f:session:a', '{"objective":"ZEBRA goal"}')`)
		},
		"undone": func(f *fixture2) { f.exec(`UPDATE session_message SET seq = 15`) },
	} {
		f := newFixture2(t)
		f.create("a", "ZEBRA goal")
		f.add("a", "user", `{"text":"Other"}`)
		change(f)
		f.show(titlePrefix + "ZEBRA goal")
		f.create("fork", "ZEBRA goal (fork #1)")
		f.exec(`UPDATE session_v2 SET fork_session_id = 'a' WHERE id = 'fork'`)
		past, err := f.w.History(t.Context(), f.w.agent, provider.Query{Limit: 9})
		if err != nil || len(past) != 2 || past[0].Title+past[1].Title != "" {
			t.Errorf("%s: got %+v: %v", name, past, err)
		}
	}
}

func TestVersion2ShowsTheNameGivenToAGoal(t *testing.T) {
	f := newFixture2(t)
	f.create("a", "Login")
	f.add("a", "synthetic", `{"metadata":{"source":"goal"},"description":"Goal: ZEBRA goal"}`)
	f.show(titlePrefix + "Login")
	f.Look()
	if f.Facts.Title != "Login" {
		t.Errorf("got %+v", f.Facts)
	}
}

// A goal names a session whose request for a title has failed. An undo and /goal clear then leave only the title.
func TestVersion2HidesATitleWhereAGoalMayHaveBeenUndone(t *testing.T) {
	const sequence = `CREATE TABLE event_sequence (aggregate_id, seq); INSERT INTO event_sequence VALUES ('a', 12)`
	for name, change := range map[string]func(*fixture2){
		"between turns": func(f *fixture2) {
			f.finish("a")
			f.add("a", "user", typed2)
			f.exec(`UPDATE session_message SET seq = 15 WHERE seq = 4`)
		},
		"before the next prompt is stored": func(f *fixture2) {
			f.finish("a")
			f.exec(sequence)
		},
		"from the middle of a turn": func(f *fixture2) {
			f.add("a", "assistant", replied2)
			f.add("a", "user", typed2)
			f.exec(`UPDATE session_message SET seq = 30, time_created = time_created + 9000 WHERE seq = 3`)
		},
		"cleared before it was delivered": func(f *fixture2) {
			f.exec(`CREATE TABLE session_inbox (session_id, payload)`)
			f.exec(`INSERT INTO session_inbox VALUES ('a', '{"metadata":{"source":"goal"},"description":"Goal: ZEBRA goal"}')`)
		},
	} {
		f := newFixture2(t)
		f.create("a", "ZEBRA goal")
		f.add("a", "user", `{"text":"Other"}`)
		change(f)
		f.show(titlePrefix + "ZEBRA goal")
		f.Look()
		past, err := f.w.History(t.Context(), f.w.agent, provider.Query{Limit: 9})
		if err != nil || len(past) != 1 || past[0].Title+f.Facts.Title != "" {
			t.Errorf("%s: got %q and %+v: %v", name, f.Facts.Title, past, err)
		}
	}
}

// The numbers are those of the real CLI: a plain reply takes five events.
func TestVersion2HidesATitleWhereAGoalMayHaveBeenWithdrawn(t *testing.T) {
	const reply = `{"time":{"streamed":$T,"completed":$T},"content":[{"type":"text","text":"Sure."}],"tokens":{"output":40}}`
	for name, c := range map[string]struct {
		// unexplained has the further events of each turn.
		unexplained []int
		paid, shown bool
	}{
		"the model named it":                    {[]int{2, 0}, true, true},
		"the model named it, and then retries":  {[]int{2, 4}, true, true},
		"the person named it between turns":     {[]int{0, 0}, false, true},
		"a goal after the request had failed":   {[]int{0, 3}, false, false},
		"the same, after a retry":               {[]int{2, 3}, false, false},
		"a goal before the model had an answer": {[]int{4, 0}, true, false},
	} {
		f := newFixture2(t)
		f.create("a", "ZEBRA goal")
		for _, events := range c.unexplained {
			f.add("a", "user", `{"text":"Other"}`)
			f.add("a", "assistant", reply)
			f.exec(`UPDATE sqlite_sequence SET seq = seq + 4 + ?`, events)
			f.add("a", "idle", `{"outcome":"succeeded"}`)
		}
		f.exec(`UPDATE session_v2 SET tokens_output = 80 + 5 * ?`, c.paid)
		past, err := f.w.History(t.Context(), f.w.agent, provider.Query{Limit: 9})
		if err != nil || len(past) != 1 || (past[0].Title != "") != c.shown {
			t.Errorf("%s: got %+v: %v", name, past, err)
		}
	}
}

func TestVersion2RemembersWhatItSawOfATitle(t *testing.T) {
	f := newFixture2(t)
	f.create("a", "goal")
	f.add("a", "user", typed2)
	f.add("a", "synthetic", `{"metadata":{"source":"goal"},"description":"Goal: goal"}`)
	f.show(titlePrefix + "goal")
	f.exec(`DELETE FROM session_message WHERE type = 'synthetic'`)
	f.Look()
	if f.Facts.Title != "" {
		t.Errorf("once the goal is gone, the title is %q", f.Facts.Title)
	}

	f.exec(`UPDATE session_message SET seq = 15; UPDATE session_v2 SET title = 'Login'`)
	f.show(titlePrefix + "Login")
	f.Look()
	if f.Facts.Title != "Login" {
		t.Errorf("renamed after an undo, the title is %q", f.Facts.Title)
	}
}
