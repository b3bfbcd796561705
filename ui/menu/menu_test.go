package menu

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func outline(items []Item) string {
	var lines []string
	for _, it := range items {
		line := it.Label
		if it.Checked {
			line += "*"
		}
		if it.Items != nil {
			line += " > " + strings.ReplaceAll(outline(it.Items), "\n", ", ")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestMenuListsSessionsSettingsProblemsAndCommands(t *testing.T) {
	s := session.Snapshot{
		Sessions: []session.Session{{ID: "agent-1", State: session.Running, Muted: true}, {ID: "agent-2", State: session.NeedsApproval}},
		Board:    session.Board{State: session.BoardBusy, Port: "COM5", Fix: "close Thonny"},
		Problems: []message.Message{message.Plain("config.toml:3: unknown key")}, Prefs: prefs.Default(),
	}
	s.Sessions[1].Title = strings.Repeat("修", 50)
	s.Prefs.QuietHours, s.Prefs.Notify, s.Prefs.Overridden = "12:00-13:00", []string{"error"}, []string{"notify"}
	s.Prefs.PausedUntil = time.Date(2026, 1, 1, 15, 4, 0, 0, time.UTC)
	want := `agent-2 · Needs approval · ` + strings.Repeat("修", 39) + `…
agent-1 · Running · Muted

Paused until 15:04 > 15 minutes, 1 hour, Until tomorrow, End the pause
Notify on > Needs approval, Needs input, Error*, Done, Quiet
Quiet hours > Off, 22:00-08:00, 18:00-09:00, 12:00-13:00*
Display size > 2×, 3×*, 4×, 5×, 6×
Display colour > White*, Blue, Amber, Green
Keep on top
Sound
Keep awake while agents run
Start at login
Reset to config: notify

Board: port busy (COM5): close Thonny
config.toml:3: unknown key
Show window
Quit`
	before := Of(&s, true, noon)
	if got := outline(before); got != want {
		t.Errorf("the menu is\n%s\nwant\n%s", got, want)
	}
	s.Sessions[0].Activity, s.Sessions[0].Tokens = "Bash", &session.Tokens{Input: 9}
	if !reflect.DeepEqual(before, Of(&s, true, noon)) {
		t.Error("work in progress changed the menu")
	}
	if got := outline(Of(&s, false, noon)); strings.Contains(strings.ToLower(got), "window") {
		t.Errorf("with no window, the menu is\n%s", got)
	}
}

func TestEveryCheckMarkFollowsItsChoice(t *testing.T) {
	checks := func(p prefs.Prefs) map[string]Item {
		all := map[string]Item{}
		for _, top := range Of(&session.Snapshot{Prefs: p}, true, noon) {
			for _, it := range append(top.Items, top) {
				if it.Checkable {
					all[it.Label] = it
				}
			}
		}
		return all
	}
	file := prefs.Default()
	for label, it := range checks(file) {
		key, value := it.Intent.Preference.Key, it.Intent.Preference.JSON
		choices, err := prefs.Choices(nil).Choose(file, key, json.RawMessage(value))
		p, _ := choices.Apply(file)
		if want := !it.Checked || key != "notify"; err != nil || checks(p)[label].Checked != want {
			t.Errorf("%s: after %s (%v), checked is not %v", label, it.Intent.Preference, err, want)
		}
	}
}

func TestTheMenuListsEachWindowOnceWithItsTimes(t *testing.T) {
	read := noon
	agent := session.Session{ID: "a-1", Place: session.Place{Provider: "a"}}
	agent.Limits = []session.Limit{{WindowMinutes: 300, UsedPercent: 93, At: read, ResetsAt: read.Add(time.Hour)}}
	got := builder{snapshot: &session.Snapshot{Sessions: []session.Session{agent, agent}}, now: noon}.notes()
	if want := "a: 93% of its 5 h limit at Jan 4 12:00, resets Jan 4 13:00"; len(got) != 1 || got[0].Label != want {
		t.Errorf("got %+v, want only %q", got, want)
	}
}

func TestEachLimitOffersOnceToContinueItsSessions(t *testing.T) {
	stopped := noon
	var s session.Snapshot
	for _, id := range []string{"a-1", "a-2"} {
		agent := session.Session{ID: id, State: session.Error, Reason: session.ReasonLimit, Since: stopped}
		agent.Can = []session.Op{session.OpContinue}
		agent.Limits = []session.Limit{{UsedPercent: 100, ResetsAt: stopped.Add(time.Hour)}}
		s.Sessions = append(s.Sessions, agent)
	}
	got := (builder{snapshot: &s, now: noon}).continuesAtReset()
	if want := "Continue a-1 and 1 more at the reset, Jan 4 13:00"; len(got) != 1 || got[0].Label != want || got[0].Intent.Target != "a-1" {
		t.Errorf("got %+v, want only %q", got, want)
	}
	s.Sessions[0].ContinueAt, s.Sessions[1].ContinueAt = stopped, stopped
	if got := (builder{snapshot: &s, now: noon}).continuesAtReset(); got != nil {
		t.Errorf("once that is queued, it offers %+v", got)
	}
}

func TestTheLongestWaitComesFirstAndCountsUp(t *testing.T) {
	since := func(d time.Duration) time.Time { return noon.Add(-d) }
	s := session.Snapshot{Prefs: prefs.Default(), Sessions: []session.Session{
		{ID: "a-1", State: session.Done, Since: since(time.Hour)}, // which has been seen
		{ID: "a-2", State: session.Done, Since: since(30 * time.Minute)},
		{ID: "a-3", State: session.NeedsApproval, Since: since(50 * time.Second)},
		{ID: "a-4", State: session.NeedsInput, Since: since(20 * time.Minute)},
	}, Alerts: []session.Alert{{Session: "a-2", Kind: session.Done}}, Mail: session.Mailbox{Unread: 2}}
	want := "a-4 · Needs input · 20 min\na-3 · Needs approval · <1 min\na-2 · Done · 30 min\na-1 · Done\nMail for you: 2 unread\n"
	if got := outline(Of(&s, true, noon)); !strings.HasPrefix(got, want) {
		t.Errorf("the menu is\n%s", got)
	}
	if next := NextChange(&s, noon); next.Sub(noon) != 10*time.Second {
		t.Errorf("it next changes at %v", next)
	}
	s.Prefs.Language = "zh"
	if got := outline(Of(&s, true, noon)); !strings.HasPrefix(got, "a-4 · 等待输入 · 20分钟") {
		t.Errorf("in Chinese, the menu is\n%s", got)
	}
	s.Sessions = s.Sessions[:1]
	if next := NextChange(&s, noon); !next.IsZero() {
		t.Errorf("with nothing waiting, it wakes at %v", next)
	}
}
