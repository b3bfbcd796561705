package store

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/config"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// firstFormat returns a store in the first format, and its log, as a crash leaves them.
// SECRET is in its rows, in a value of several pages, in free pages and in the log.
func firstFormat(t *testing.T) (store, log []byte) {
	path := filepath.Join(t.TempDir(), "s.db")
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	long := `{"provider":"pi","env":{"PEM":"` + strings.Repeat("SECRET 密 ", 2000) + `"}}`
	_, err = db.Exec(schema + `PRAGMA user_version = 1; PRAGMA journal_mode = WAL;
		INSERT INTO setting VALUES ('selected', 'a-2');
		INSERT INTO approved VALUES ('allow_auto', 'true'), ('profiles.long', '` + long + `'), ('profiles.freed', '` + long + `'),
			('focus.command', '["a","SECRET"]'), ('delegate.allow.pi.Bash(curl -u SECRET)', 'true');
		DELETE FROM approved WHERE name = 'profiles.freed';
		PRAGMA wal_checkpoint(TRUNCATE);
		INSERT INTO approved VALUES ('hosts.a', '{"name":"a","ssh":"a","command":"K=SECRET agentdeck"}')`)
	must(t, err)
	store, err = os.ReadFile(path)
	must(t, err)
	log, err = os.ReadFile(path + "-wal")
	must(t, err)
	if !bytes.Contains(store, []byte("SECRET")) || !bytes.Contains(log, []byte("SECRET")) {
		t.Fatal("there is nothing to remove")
	}
	return store, log
}

func TestNoValueOutlastsTheMigration(t *testing.T) {
	sound, log := firstFormat(t)
	broken := slices.Concat([]byte("not a header at all"), sound[19:])
	for name, live := range map[string][]byte{"sound": sound, "damaged": broken} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "s.db")
			for suffix, data := range map[string][]byte{
				"": live, ".bak": sound, ".bak-wal": log, ".old": broken, "-wal.old": log, ".damaged-1": sound[:len(sound)/2], ".damaged-1-wal": log,
			} {
				must(t, os.WriteFile(path+suffix, data, 0o600))
			}
			if name == "sound" {
				must(t, os.WriteFile(path+"-wal", log, 0o600))
			}
			s := open(t, path) // and left open, as a kill would find it
			must(t, s.Unscrubbed)
			entries, err := os.ReadDir(dir)
			must(t, err)
			for _, entry := range entries {
				data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
				must(t, err)
				if bytes.Contains(data, []byte("SECRET")) {
					t.Errorf("%s holds a value", entry.Name())
				}
			}
			if (s.SetAside != "") != (name == "damaged") {
				t.Errorf("it was set aside as %q", s.SetAside)
			}
			backup := open(t, path+".bak")
			approved, err := backup.Approved(config.File{})
			if err != nil || len(approved) != 5 || approved["allow_auto"].Plain != "true" {
				t.Errorf("the backup has %v (%v)", approved, err)
			}
		})
	}
}

func TestOldApprovalsWaitForTheirOwnConfig(t *testing.T) {
	usual := config.File{Path: "/usual.toml", Optional: true}
	named, other := config.File{Path: "/named.toml"}, config.File{Path: "/other.toml"}
	for _, owner := range []config.File{usual, named} {
		data, _ := firstFormat(t)
		path := filepath.Join(t.TempDir(), "s.db")
		must(t, os.WriteFile(path, data, 0o600))
		s := open(t, path)
		must(t, s.Approve(other, nil))
		approved, err := s.Approved(owner)
		if err != nil || len(approved) != 4 {
			t.Fatalf("after a run on another config, %s has %v (%v)", owner.Path, approved, err)
		}
		must(t, s.Approve(owner, approved))
		must(t, s.Approve(owner, nil))
		for _, file := range []config.File{usual, named, other} {
			if approved, err := s.Approved(file); err != nil || len(approved) > 0 {
				t.Errorf("after %s gave them up, %s has %v (%v)", owner.Path, file.Path, approved, err)
			}
		}
	}
}

func TestAFaultyMigrationSetsNothingAside(t *testing.T) {
	good := migrations
	t.Cleanup(func() { migrations = good })
	for _, faulty := range []string{"DELETE FROM seat; ALTER TABLE nothing ADD COLUMN a", "DELETE FROM seat; not even SQL"} {
		path := filepath.Join(t.TempDir(), "s.db")
		s := open(t, path)
		must(t, s.Remember(sample(), sample().Records[0].Left))
		must(t, s.Close())

		migrations = append(slices.Clone(good), statements(faulty))
		_, err := Open(path)
		migrations = good
		if !strings.Contains(fmt.Sprint(err), "it is not damaged") {
			t.Errorf("%s: %v", faulty, err)
		}
		s = open(t, path)
		aside, _ := filepath.Glob(path + damagedMark + "*")
		if m, _, err := s.Recall(); err != nil || len(m.Records) != 1 || aside != nil {
			t.Errorf("%s: left %v (%v), and set aside %v", faulty, m, err, aside)
		}
	}
}
