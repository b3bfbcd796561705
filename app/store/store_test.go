package store

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/attention"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func sample() coordinator.Memory {
	at := func(s int64) time.Time { return time.Unix(1_800_000_000+s, 123) }
	return coordinator.Memory{Selected: "a-2", Records: []coordinator.Record{{
		Key: session.Key{Host: "local", PID: 7, Start: 99, Thread: "t"}, Provider: "a", Number: 2, Arrived: at(0), Left: at(1), Name: "登录", Muted: true,
		Ending: coordinator.Ending{State: session.Done, At: at(6), Reported: true, Crashed: true, Dir: "/src/shop"},
		Attention: attention.Memory{QuietTold: at(2), Event: attention.Event{
			Kind: session.NeedsInput, At: at(3), Since: at(4), RemindAt: at(5), Snoozed: at(9), Over: true, Hushed: true, FinishedFan: "login",
		}},
	}}}
}

func TestMemorySurvivesARestart(t *testing.T) {
	name := "odd ?#%名.db"
	if runtime.GOOS == "windows" { // where no name has a question mark
		name = "odd #%名.db"
	}
	path := filepath.Join(t.TempDir(), name)
	s, now := open(t, path), time.Now()
	crowded := sample()
	crowded.Records = append(crowded.Records, coordinator.Record{Provider: "b", Number: 1})
	for _, m := range []coordinator.Memory{crowded, sample()} {
		if err := s.Remember(m, now); err != nil {
			t.Fatal(err)
		}
	}
	s.Close()
	got, saved, err := open(t, path).Recall()
	if diff := cmp.Diff(sample(), got); diff != "" || !saved.Equal(now) || err != nil {
		t.Errorf("saved at %v (%v), with differences:\n%s", saved, err, diff)
	}
}

func TestADamagedStoreIsSetAside(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return []byte(strings.Repeat("junk", 500)) },
		"cut short":      func(b []byte) []byte { return b[:len(b)/2] },
		"scribbled on":   func(b []byte) []byte { return append(b[:4096:4096], bytes.Repeat([]byte{0xAA}, len(b)-4096)...) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "s.db")
			open(t, path).Close()
			whole, _ := os.ReadFile(path)
			if err := os.WriteFile(path, damage(whole), 0o600); err != nil {
				t.Fatal(err)
			}
			s := open(t, path)
			if kept, err := os.ReadFile(s.SetAside); err != nil || !bytes.Equal(kept, damage(whole)) {
				t.Errorf("the damaged store is not kept as it was: %v", err)
			}
			if err := s.Remember(sample(), time.Now()); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestANewerStoreIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.db")
	s := open(t, path)
	if _, err := s.db.Exec("PRAGMA user_version = 99"); err != nil {
		t.Fatal(err)
	}
	s.Close()
	before, _ := os.ReadFile(path)
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "newer AgentDeck") {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the store was changed")
	}
}
