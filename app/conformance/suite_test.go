package conformance

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestStandInShowsEveryState(t *testing.T) {
	rig := apptest.New(t, providertest.Build(t))
	s := &stage{cli: providertest.Claude(), rig: rig, seen: new(results)}
	s.watch()
	for _, o := range []providertest.Options{{}, {Open: rig.Bare}} {
		standIn := rig.StandIn(o)
		a := &agent{Terminal: standIn.Terminal, stage: s}
		s.agents, s.slack = append(s.agents, a), session.SetOf(session.Idle)
		a.expect(expectation{states: session.SetOf(session.Idle)})
		for _, state := range []session.State{
			session.Running, session.NeedsApproval, session.Running, session.Done, session.NeedsInput, session.Idle, session.Error,
		} {
			standIn.Set(state)
			a.expect(expectation{states: session.SetOf(state), listed: state.Alerts(), rings: state.Alerts()})
		}
	}
	s.checkPrivacy()
}

func TestEveryExceptionNamesAScenario(t *testing.T) {
	for _, cli := range providertest.CLIs() {
		if got, want := len(applicable(cli)), len(scenarios)-len(cli.Except); got != want {
			t.Errorf("%s has an exception with no scenario or no reason: %v", cli.Name, cli.Except)
		}
	}
}

func TestWrongDoneLeavesTheRoute(t *testing.T) {
	const idle, running, done = session.Idle, session.Running, session.Done
	for _, c := range []struct {
		states, route []session.State
		want          bool
	}{
		{[]session.State{done, running, done}, []session.State{done, running, done}, true},
		{[]session.State{done}, []session.State{idle, running, done}, true},
		{[]session.State{running, done, idle}, []session.State{running, running, idle}, false},
		{[]session.State{running, done, running, done}, []session.State{running, running, done}, false},
	} {
		if got := follows(c.states, c.route...); got != c.want {
			t.Errorf("%v along %v: %t", c.states, c.route, got)
		}
	}
}

func TestTrimKeepsWhatIsReadAndWhatCouldLeak(t *testing.T) {
	words := vocabulary{"type": true, "items": true, "changes": true, "text": true}
	got := words.trim(gjson.Parse(`{"Type":"a","host":"mine","items":[{"text":"` + strings.Repeat("x", 500) + `","n":1}],
		"changes":{"/a.txt":{"type":"add"}},"secret":{"prompt":"zebrafish","n":1}}`))
	if want := `{"Type":"a","items":[{"text":""}],"changes":{"/a.txt":{"type":"add"}},"secret":{"prompt":"zebrafish"}}`; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestClockKeepsOrderAndEquality(t *testing.T) {
	const frame = `[1700000009000,"2023-11-14T22:13:20.000Z",1700000000000,1700000009,1800000000000]`
	var c clock
	before := time.Now().UnixMilli()
	c.advance(frame, 1700000010000)
	got := gjson.Parse(c.apply(frame)).Array()
	later, first := got[0].Int(), got[1].Time().UnixMilli()
	if first < before || later <= first || later > time.Now().UnixMilli() ||
		got[2].Int() != first || got[3].Int() != later/1000 || got[4].Int() != 1800000000000 {
		t.Errorf("at %d, %s became %v", before, frame, got)
	}
}

func TestDatabaseIsCopiedWithoutWhatIsNotRead(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "from.db"), filepath.Join(t.TempDir(), "to.db")
	if err := execute(from, []string{
		`CREATE TABLE part (id TEXT PRIMARY KEY, n, data, secret)`, `CREATE TABLE account (id)`,
		`INSERT INTO part VALUES ('it''s' || char(10), NULL, '{"id":"it''s","secret":1}', 'x')`,
	}); err != nil {
		t.Fatal(err)
	}
	words := vocabulary{"part": true, "id": true, "n": true, "data": true}
	first, err := dump(from, words)
	if err == nil {
		err = execute(to, strings.Split(string(first), "\n"))
	}
	if err != nil {
		t.Fatal(err)
	}
	const want = `CREATE TABLE IF NOT EXISTS "part" ("id", "n", "data")
REPLACE INTO "part" (rowid, "id", "n", "data") VALUES (1, 'it''s'||char(10)||'', NULL, '{"id":"it''s"}')
`
	if second, err := dump(to, words); string(first) != want || string(second) != want {
		t.Errorf("dumped\n%s\nand then\n%s\n%v", first, second, err)
	}
}
