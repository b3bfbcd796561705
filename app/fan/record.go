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

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/atomicfile"
)

const (
	recordFile  = "fan.json"
	defaultName = "fan-"
	namePattern = `^[\pL\pN][\pL\pN_-]{0,39}$` // fit for a branch and a folder, and plain in every shell
)

// record is a fan as it is kept, in an owner-only file beside its attempts.
type record struct {
	protocol.Fan
	// Text is the prompt, until no attempt waits for it.
	Text string `json:"text,omitempty"`
	// Creator is the pid of the command that is making it.
	Creator int `json:"maker,omitempty"`
	// Awaited is set until the person has been told that all attempts have finished.
	Awaited bool `json:"awaited,omitempty"`
	// AgentStates has an entry for each attempt.
	AgentStates []agentState `json:"seats"`

	folder  string
	saveErr error // of the last [Registry.saveOrRetry]
	// starting is held while an agent is launched, without the registry's lock.
	starting sync.Mutex
}

// agentState is what the registry knows of the agent that it started for an attempt.
type agentState struct {
	// PID and Start are zero until it is listed.
	PID   int   `json:"pid,omitempty"`
	Start int64 `json:"start,omitempty"`

	held         session.Key // the session whose done alert the deck holds back
	seen         bool        // this run of AgentDeck has listed it
	queueing     bool        // its prompt is being handed to the queue
	waitingSince time.Time   // since then it has neither asked for the person nor taken its prompt
	settledAt    time.Time   // by then its terminal will have shown it at rest for long enough
	problemShown bool        // a problem says that it is stuck

	queueErr   error         // why its prompt could not be queued
	retryAt    time.Time     // when to try that again
	retryWaits *wake.Backoff // nil until the first failure
}

func (s *agentState) key() session.Key {
	return session.Key{Host: session.Local, PID: s.PID, Start: s.Start}
}

// repoFolder is the folder of one repository's fans.
func repoFolder(root, repo string) string {
	sum := sha256.Sum256([]byte(repo))
	return filepath.Join(root, fmt.Sprintf("%s-%x", Project(repo), sum[:4]))
}

// Project names the repository that has the given .git folder.
func Project(repo string) string {
	return session.Printable(filepath.Base(strings.TrimSuffix(repo, ".git")), 40)
}

// newRecord lays out the plan's fan in a folder.
func newRecord(p protocol.FanPlan, folder string, creator int) *record {
	r := &record{
		Fan:         protocol.Fan{Name: p.Name, Repo: p.Repo, Base: p.Base, From: p.From},
		Text:        p.Prompt,
		Creator:     creator,
		Awaited:     true,
		AgentStates: make([]agentState, len(p.Starters)),
		folder:      folder,
	}
	for i, starter := range p.Starters {
		number := strconv.Itoa(i + 1)
		r.Attempts = append(r.Attempts, protocol.Attempt{Number: i + 1, Starter: starter, Dir: filepath.Join(folder, number), Branch: p.Name + "/" + number})
	}
	return r
}

// chooseName returns the plan's name if that is free, or with none, the next default name.
func chooseName(p protocol.FanPlan, fans []*record) (string, error) {
	if p.Name == "" {
		return nextDefaultName(p.Branches, fans), nil
	}
	// Case is ignored, since some file systems cannot tell it apart.
	for _, branch := range p.Branches {
		top, _, _ := strings.Cut(branch, "/")
		if strings.EqualFold(top, p.Name) {
			return "", message.New("branch_taken", "the branch name {branch} is taken; choose another --name, or delete that branch", branch)
		}
	}
	for _, r := range fans {
		if strings.EqualFold(r.Name, p.Name) && !r.usedUp() {
			return "", message.New("fan_exists", "there is a fan {fan} already, in {folder}; choose another --name", r.Name, r.folder)
		}
	}
	if !regexp.MustCompile(namePattern).MatchString(p.Name) {
		return "", message.New("bad_fan_name", "{fan:q} cannot name a fan; use up to 40 letters, digits, - and _", p.Name)
	}
	return p.Name, nil
}

// nextDefaultName returns fan-N, with N above that of any branch or fan so named.
func nextDefaultName(branches []string, fans []*record) string {
	highest := 0
	for _, branch := range branches {
		top, _, _ := strings.Cut(branch, "/")
		highest = max(highest, defaultNumber(top))
	}
	for _, r := range fans {
		highest = max(highest, defaultNumber(r.Name))
	}
	return defaultName + strconv.Itoa(highest+1)
}

// defaultNumber returns the N of the name fan-N, or 0 for any other name.
func defaultNumber(name string) int {
	digits, isDefault := strings.CutPrefix(name, defaultName)
	n, err := strconv.Atoi(digits)
	if !isDefault || err != nil {
		return 0
	}
	return n
}

// usedUp reports whether the fan was made, and none of its folders is left.
func (r *record) usedUp() bool {
	return !r.Made.IsZero() && !slices.ContainsFunc(r.Attempts, func(a protocol.Attempt) bool {
		_, err := os.Lstat(a.Dir)
		return !errors.Is(err, os.ErrNotExist)
	})
}

// readRecords returns the records below root. With an error, it still returns those that could be read.
func readRecords(root string) ([]*record, error) {
	var records []*record
	var failures []error
	repos, _ := os.ReadDir(root) // missing until the first fan
	for _, repo := range repos {
		fans, _ := os.ReadDir(filepath.Join(root, repo.Name())) // a stray file holds none
		for _, fan := range fans {
			if !fan.IsDir() {
				continue
			}
			r, err := readRecord(filepath.Join(root, repo.Name(), fan.Name()))
			switch {
			case err == nil:
				records = append(records, r)
			case !errors.Is(err, os.ErrNotExist):
				failures = append(failures, err)
			}
		}
	}
	return records, errors.Join(failures...)
}

func readRecord(folder string) (*record, error) {
	path := filepath.Join(folder, recordFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &record{folder: folder}
	err = json.Unmarshal(data, r)
	if err != nil || len(r.AgentStates) != len(r.Attempts) {
		return nil, message.New("fan_record_damaged", "{path} is damaged; remove it, which does not affect that fan's worktrees and branches", path)
	}
	return r, nil
}

// save writes the record. It drops the prompt once no attempt needs it.
func (r *record) save() error {
	released := !r.Made.IsZero()
	promptNeeded := slices.ContainsFunc(r.Attempts, func(a protocol.Attempt) bool { return a.AwaitsPrompt() })
	if released && !promptNeeded {
		r.Text = ""
	}
	err := atomicfile.WriteJSON(filepath.Join(r.folder, recordFile), r)
	if released && errors.Is(err, os.ErrNotExist) { // the person has deleted the fan
		return nil
	}
	if err != nil {
		return message.New("fan_not_stored", "cannot save the record of {fan}: {cause}", r.Name, err)
	}
	return nil
}

// erase deletes the record, and its folders if they hold nothing else.
func (r *record) erase() error {
	err := os.Remove(filepath.Join(r.folder, recordFile))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	_ = os.Remove(r.folder)               // it fails if a worktree is left
	_ = os.Remove(filepath.Dir(r.folder)) // it fails if the repository has other fans
	return nil
}
