package provider

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentdeck/core/session"
)

// Edits totals an agent's structured edits. Its zero value is ready to use.
type Edits struct {
	paths          map[string]bool
	added, removed int
	// A total with one unknown part is unknown.
	addedUnknown, removedUnknown bool
}

// Unknown stands for a line count that the CLI does not give.
const Unknown = -1

// Add counts one edit of the file at path, which may be relative to dir.
func (e *Edits) Add(dir, path string, added, removed int) {
	switch {
	case filepath.IsAbs(path):
	case path != "" && os.IsPathSeparator(path[0]): // on Windows, from the root of the folder's drive
		path = filepath.VolumeName(dir) + path
	default:
		path = filepath.Join(dir, path)
	}
	e.Merge(&Edits{
		paths:          map[string]bool{filepath.Clean(path): true},
		added:          added,
		removed:        removed,
		addedUnknown:   added == Unknown,
		removedUnknown: removed == Unknown,
	})
}

// Merge counts other's edits too, as for a subagent.
func (e *Edits) Merge(other *Edits) {
	if e.paths == nil {
		e.paths = map[string]bool{}
	}
	maps.Copy(e.paths, other.paths)
	e.added += other.added
	e.removed += other.removed
	e.addedUnknown = e.addedUnknown || other.addedUnknown
	e.removedUnknown = e.removedUnknown || other.removedUnknown
}

// Changes returns the totals, or nil if nothing was edited.
func (e *Edits) Changes() *session.Changes {
	if len(e.paths) == 0 {
		return nil
	}
	c := &session.Changes{Files: len(e.paths), Paths: slices.Sorted(maps.Keys(e.paths))}
	if !e.addedUnknown {
		c.Added = new(e.added)
	}
	if !e.removedUnknown {
		c.Removed = new(e.removed)
	}
	return c
}

// CountLines returns the number of lines in a file's content.
func CountLines(content string) int {
	n := 0
	for range strings.Lines(content) {
		n++
	}
	return n
}

// CountChange returns the lines that are added and removed when one text takes the place of another.
func CountChange(before, after string) (added, removed int) {
	return CountDiff(udiff.Unified("before", "after", before, after))
}

// CountDiff returns the lines that the unified diff of one file adds and removes.
func CountDiff(diff string) (added, removed int) {
	inHunk := false // before the first hunk, +++ and --- are file names
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && line[0] == '+':
			added++
		case inHunk && line[0] == '-':
			removed++
		}
	}
	return added, removed
}
