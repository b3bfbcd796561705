package integration

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"agentdeck/app/paths"
)

// Records is the folder that says what was installed, and when each integration was last heard.
type Records struct{ dir string }

// NewRecords returns the user's records.
func NewRecords(p paths.Paths) Records { return Records{dir: filepath.Join(p.State, "integrations")} }

// path names a record's file. Its subject, a home or a target's file, is in the name only as a digest.
func (r Records) path(provider, subject, ext string) string {
	return filepath.Join(r.dir, provider+"-"+digest([]byte(subject))[:16]+ext)
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// NoteHeard notes that the integration in a CLI's home has just spoken, at most once a minute.
func (r Records) NoteHeard(provider, home string) error {
	if time.Since(r.heard(provider, []string{home})) < time.Minute {
		return nil
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(r.path(provider, home, ".heard"), []byte(home+"\n"), 0o600)
}

// heard returns when the integration last reported from any of the homes, or zero.
func (r Records) heard(provider string, homes []string) time.Time {
	var last time.Time
	for _, home := range homes {
		info, err := os.Stat(r.path(provider, home, ".heard"))
		if err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// receipt is how to undo an install. It is no copy of the file, since settings may hold keys.
type receipt struct {
	Homes []string `json:"homes"`
	// Created is set if there was no file, and Folders are those that were made, deepest first.
	Created bool     `json:"created,omitempty"`
	Folders []string `json:"folders,omitempty"`
	// Undo turns the content whose digest is After into that whose digest is Before.
	Before string       `json:"before"`
	After  string       `json:"after"`
	Undo   []udiff.Edit `json:"undo"`
}

// undo returns the bytes from before the install, if nothing has changed since.
func (r receipt) undo(data []byte) (before []byte, ok bool) {
	if r.Created || digest(data) != r.After {
		return nil, false
	}
	text, err := udiff.Apply(string(data), r.Undo)
	return []byte(text), err == nil && digest([]byte(text)) == r.Before
}

// readReceipt returns the zero receipt if there is none that can be read. Uninstalling works without.
func readReceipt(path string) receipt {
	data, err := os.ReadFile(path)
	if err != nil {
		return receipt{}
	}
	var r receipt
	if err := json.Unmarshal(data, &r); err != nil {
		return receipt{}
	}
	return r
}

// homes lists the folders of a CLI that were installed into.
func (r Records) homes(provider string) (homes []string) {
	entries, _ := os.ReadDir(r.dir) // no folder, no installs
	for _, entry := range entries {
		if ours, _ := filepath.Match(provider+"-*.json", entry.Name()); ours {
			homes = append(homes, readReceipt(filepath.Join(r.dir, entry.Name())).Homes...)
		}
	}
	return homes
}
