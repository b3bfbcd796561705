package fan

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/atomicfile"
)

const (
	recordFile  = "fan.json"
	defaultName = "fan-"
	namePattern = `^[\pL\pN][\pL\pN_-]{0,39}$` // fit for a branch and a folder, and plain in every shell
)

// record is a fan as it is kept, in an owner-only file beside its attempts.
type record struct {
	Fan
	// Text is the prompt, until no attempt waits for it.
	Text string `json:"text,omitempty"`
	// Maker is the process of the command that is making it.
	Maker int `json:"maker,omitempty"`
	// Seats has each attempt's agent.
	Seats []seat `json:"seats"`

	folder  string
	unsaved bool // the last try to keep it failed
	// starting is held while an agent is launched, without the registry's lock.
	starting sync.Mutex
}

// seat is the agent that a fan started for an attempt.
type seat struct {
	// PID and Start are zero until it is listed.
	PID   int   `json:"pid,omitempty"`
	Start int64 `json:"start,omitempty"`

	seen    bool      // by this run of AgentDeck
	busy    bool      // its prompt is being handed over
	waiting time.Time // since when this run has seen it neither ask for the person nor take its prompt
	settled time.Time // when its terminal will have shown it at rest for long enough
	stuck   bool      // a problem says so

	refusal error         // why its prompt could not be queued
	retryAt time.Time     // when to try that again
	backoff time.Duration // the wait before retryAt
}

// refuse notes that the prompt could not be queued, as on a full disk.
func (s *seat) refuse(err error) {
	s.refusal = err
	s.backoff = min(max(2*s.backoff, saveAgainAfter), longestBackoff)
	s.retryAt = time.Now().Add(s.backoff)
}

func (s *seat) key() session.Key { return session.Key{Host: session.Local, PID: s.PID, Start: s.Start} }

// shelf is the folder of one repository's fans.
func shelf(root, repo string) string {
	project := strings.TrimSuffix(repo, ".git")
	sum := sha256.Sum256([]byte(repo))
	return filepath.Join(root, fmt.Sprintf("%s-%x", session.Printable(filepath.Base(project), 40), sum[:4]))
}

// newRecord lays out the plan's fan in a folder of that name.
func newRecord(p Plan, folder string, maker int) *record {
	r := &record{Fan: Fan{Name: p.Name, Repo: p.Repo, Base: p.Base}, Text: p.Prompt, Maker: maker, folder: folder}
	for i, starter := range p.Starters {
		number := strconv.Itoa(i + 1)
		r.Attempts = append(r.Attempts, Attempt{Number: i + 1, Starter: starter, Dir: filepath.Join(folder, number), Branch: p.Name + "/" + number})
	}
	r.Seats = make([]seat, len(r.Attempts))
	return r
}

// chooseName returns the plan's name if that is free, or with none, the next in the series.
func chooseName(p Plan, fans []*record) (string, error) {
	last := 0
	taken := func(name string) bool {
		if n, err := strconv.Atoi(strings.TrimPrefix(name, defaultName)); err == nil && strings.HasPrefix(name, defaultName) {
			last = max(last, n)
		}
		return p.Name != "" && strings.EqualFold(name, p.Name) // some file systems cannot tell them apart
	}
	for _, branch := range p.Branches {
		if top, _, _ := strings.Cut(branch, "/"); taken(top) {
			return "", fmt.Errorf("the branch name %s is taken; choose another --name, or delete that branch", branch)
		}
	}
	for _, r := range fans {
		if taken(r.Name) && !r.spent() {
			return "", fmt.Errorf("there is a fan %s already, in %s; choose another --name", r.Name, r.folder)
		}
	}
	if p.Name == "" {
		return fmt.Sprint(defaultName, last+1), nil
	}
	if !regexp.MustCompile(namePattern).MatchString(p.Name) {
		return "", fmt.Errorf("%q cannot name a fan; use up to 40 letters, digits, - and _", p.Name)
	}
	return p.Name, nil
}

// spent reports whether the fan was made, and none of its folders is left.
func (r *record) spent() bool {
	return !r.Made.IsZero() && !slices.ContainsFunc(r.Attempts, func(a Attempt) bool {
		_, err := os.Lstat(a.Dir)
		return !errors.Is(err, os.ErrNotExist)
	})
}

// readRecords returns those that can be read, even with an error.
func readRecords(root string) (records []*record, err error) {
	shelves, _ := os.ReadDir(root) // missing until the first fan
	for _, shelf := range shelves {
		fans, _ := os.ReadDir(filepath.Join(root, shelf.Name())) // a stray file holds none
		for _, fan := range fans {
			r := &record{folder: filepath.Join(root, shelf.Name(), fan.Name())}
			path := filepath.Join(r.folder, recordFile)
			switch data, unread := os.ReadFile(path); {
			case !fan.IsDir(), errors.Is(unread, os.ErrNotExist):
			case unread != nil:
				err = errors.Join(err, unread)
			case json.Unmarshal(data, r) != nil || len(r.Seats) != len(r.Attempts):
				err = errors.Join(err, fmt.Errorf("%s is damaged; remove it, and that fan's worktrees and branches stay", path))
			default:
				records = append(records, r)
			}
		}
	}
	return records, err
}

func (r *record) save() error {
	if !r.Made.IsZero() && !slices.ContainsFunc(r.Attempts, func(a Attempt) bool { return a.owed() }) {
		r.Text = ""
	}
	err := atomicfile.WriteJSON(filepath.Join(r.folder, recordFile), r)
	if errors.Is(err, os.ErrNotExist) && !r.Made.IsZero() { // the person has deleted the fan
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot keep the record of %s: %w", r.Name, err)
	}
	return nil
}

// erase deletes the record, and its folders if they hold nothing else.
func (r *record) erase() error {
	err := os.Remove(filepath.Join(r.folder, recordFile))
	if os.Remove(r.folder) == nil {
		_ = os.Remove(filepath.Dir(r.folder))
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

// live reports whether the attempt's agent has started, and not ended.
func (a *Attempt) live() bool { return a.Prompt != "" && !a.Ended }

func (a *Attempt) owed() bool { return a.live() && a.Prompt != Given }
