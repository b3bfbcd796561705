// Package gitbranch reads which branch a folder has checked out, without running git.
package gitbranch

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"agentdeck/providers/tail"
)

// reftable is what HEAD names where git keeps the real branch in a binary table.
const reftable = ".invalid"

// readTimeout is how long a caller waits for a folder. One on a network may never answer.
const readTimeout = 50 * time.Millisecond

// Reader reads one agent's branch, so that its folder can hold nobody up. Its zero value is ready to use.
type Reader struct {
	mu      sync.Mutex // guards the rest
	reading bool
	dir     string
	branch  string // of dir, as last read
}

// Read returns the branch at dir or, if the folder is slow, the last one known.
// If the answer then turns out to be another, it calls late.
func (r *Reader) Read(dir string, late func()) string { return r.read(dir, branchOf, late) }

func (r *Reader) read(dir string, lookUp func(dir string) string, late func()) string {
	known, busy := r.begin(dir)
	if busy {
		return known
	}
	answer := make(chan string)
	gaveUp := make(chan struct{})
	go func() {
		branch := lookUp(dir)
		r.end(dir, branch)
		select {
		case answer <- branch:
		case <-gaveUp:
			if branch != known {
				late()
			}
		}
	}()
	select {
	case branch := <-answer:
		return branch
	case <-time.After(readTimeout):
		close(gaveUp)
		return known
	}
}

// begin returns the last branch known at dir, and whether an earlier reading has yet to end.
func (r *Reader) begin(dir string) (known string, busy bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	busy = r.reading
	r.reading = true
	if dir != r.dir {
		return "", busy
	}
	return r.branch, busy
}

func (r *Reader) end(dir, branch string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reading = false
	r.dir = dir
	r.branch = branch
}

// Root returns the nearest folder, from dir upwards, that has a .git. It returns "" if none has.
func Root(dir string) string {
	for filepath.IsAbs(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// branchOf reads the branch checked out at dir from HEAD. Running git could take its index lock.
func branchOf(dir string) string {
	root := Root(dir)
	if root == "" {
		return ""
	}
	git := filepath.Join(root, ".git")
	if linked, ok := field(git, "gitdir: "); ok { // in a worktree, .git is a file
		git = linked
		if !filepath.IsAbs(git) {
			git = filepath.Join(root, git)
		}
	}
	branch, _ := field(filepath.Join(git, "HEAD"), "ref: refs/heads/")
	if branch == reftable {
		return ""
	}
	return branch
}

// field returns what follows prefix on the first line of a file.
func field(path, prefix string) (string, bool) {
	data, _ := tail.ReadFile(path) // unreadable is empty
	line, _, _ := strings.Cut(string(data), "\n")
	if value, ok := strings.CutPrefix(line, prefix); ok {
		return strings.TrimSpace(value), true
	}
	return "", false
}
