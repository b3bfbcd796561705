package claude

import (
	"hash/fnv"
	"slices"
	"strings"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// totals are the numbers that need a transcript's every record.
type totals struct {
	usageTotals
	// carried is what a job's conversation spent before it was moved to the background. A fork has none.
	carried usageTotals
	// cost is the figure saved when the conversation was last left, until a reply outdates it.
	cost   *float64
	recent []usage
	// counted has a hash of every message's id, and parent the totals whose messages a subagent's file may repeat.
	counted map[uint64]struct{}
	parent  *totals
}

type usageTotals struct {
	tokens session.Tokens
	edits  provider.Edits
}

func (t *usageTotals) addTo(carried *session.Carried) {
	carried.Tokens = carried.Tokens.Add(t.tokens)
	changes := t.edits.Changes()
	if changes != nil && changes.Added != nil && changes.Removed != nil {
		carried.Added += *changes.Added
		carried.Removed += *changes.Removed
	}
}

// usage is what one message has been counted as.
type usage struct {
	id string
	session.Tokens
}

// recentMessages is how many messages may still grow. The records of one lie close together.
const recentMessages = 32

// countUsage counts a message once, at its last value. Each of its blocks is a record that repeats it.
func (t *totals) countUsage(id string, counts tail.Value) session.Tokens {
	var current session.Tokens
	for key, value := range counts.Members {
		switch key {
		case "input_tokens", "cache_creation_input_tokens":
			current.Input += value.Decode().Int()
		case "cache_read_input_tokens":
			current.Input += value.Decode().Int()
			current.Cached = value.Decode().Int()
		case "output_tokens":
			current.Output = value.Decode().Int()
		}
	}
	i := slices.IndexFunc(t.recent, func(u usage) bool { return u.id == id })
	if i < 0 && id != "" {
		isNew := t.markCounted(id)
		if !isNew {
			return current
		}
	}
	if i < 0 || id == "" {
		t.recent = append(t.recent[max(0, len(t.recent)+1-recentMessages):], usage{id: strings.Clone(id)})
		i = len(t.recent) - 1
	}
	was := t.recent[i].Tokens
	t.tokens = t.tokens.Add(provider.Subtract(current, was))
	t.recent[i].Tokens = current
	t.cost = nil
	return current
}

// moveToCarried takes what has just been counted out of the conversation's own totals, because another conversation spent it.
func (t *totals) moveToCarried() {
	t.carried.tokens = t.carried.tokens.Add(t.tokens)
	t.carried.edits.Merge(&t.edits)
	t.usageTotals = usageTotals{}
}

// markCounted notes a message, and reports whether it has not been counted before.
func (t *totals) markCounted(id string) bool {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	sum := hash.Sum64()
	for by := t; by != nil; by = by.parent {
		if _, known := by.counted[sum]; known {
			return false
		}
	}
	if t.counted == nil {
		t.counted = map[uint64]struct{}{}
	}
	t.counted[sum] = struct{}{}
	return true
}

// countEdit counts a tool's result, if it is that of a structured edit.
func (t *totals) countEdit(dir string, result tail.Value) {
	var kind, path, content, patch tail.Value
	for key, value := range result.Members {
		switch key {
		case "type":
			kind = value
		case "filePath":
			path = value
		case "content":
			content = value
		case "structuredPatch":
			patch = value
		}
	}
	if !patch.Decode().IsArray() || path.Text() == "" {
		return
	}
	added, removed := countPatch(patch)
	if kind.Text() == "create" {
		added += provider.CountLines(content.Text())
	}
	t.edits.Add(dir, strings.Clone(path.Text()), added, removed)
}

func countPatch(patch tail.Value) (added, removed int) {
	for hunk := range patch.Items {
		for line := range hunk.Get("lines").Items {
			if line.HasPrefix("+") {
				added++
			} else if line.HasPrefix("-") {
				removed++
			}
		}
	}
	return added, removed
}
