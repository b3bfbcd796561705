package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// partBytes bounds a part of a result, even written as a JSON string. With what is
// put around it, that stays under the 10,000 bytes at which Codex cuts a tool's result.
const partBytes = 6000

// Selection asks for a task's result.
type Selection struct {
	Name string `json:"name"`
	// Part counts from 1, and is zero for the whole.
	Part int `json:"part,omitempty"`
}

// UnmarshalJSON also takes a name alone, as the other requests about a task do.
func (s *Selection) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &s.Name)
	}
	type fields Selection
	return json.Unmarshal(data, (*fields)(s))
}

// Receipt says that a result, or a part of one, has reached its reader.
type Receipt struct {
	Name string `json:"name"`
	// Started tells the task from a later one of its name.
	Started time.Time `json:"started"`
	Part    int       `json:"part,omitempty"`
	Parts   int       `json:"parts,omitempty"`
}

// Receipt returns the one for an answer that holds a result.
func (i Info) Receipt() Receipt {
	return Receipt{Name: i.Name, Started: i.Started, Part: i.Part, Parts: i.Parts}
}

// Result is [Runner.Status] with the result of a task that is over, or unless part is zero, a part of that.
// It stays unread until [Runner.Acknowledge].
func (r *Runner) Result(req Request, part int) (Info, error) {
	t, err := r.findAllowed(req)
	if err != nil {
		return Info{}, err
	}
	info := r.info(t)
	if info.Alive {
		return Info{}, fmt.Errorf("the task %s is still running; to wait for it, run agentdeck delegate wait %[1]s", info.Name)
	}
	text, err := os.ReadFile(filepath.Join(t.folder, resultFile))
	neverWritten := errors.Is(err, os.ErrNotExist) && info.State != Done // a killed supervisor leaves none
	if err != nil && !neverWritten {
		return Info{}, fmt.Errorf("cannot read the result: %w", err)
	}
	info.Result = string(text)
	info.Events = nil
	if part == 0 {
		return info, nil
	}
	parts := split(info.Result)
	if part < 1 || part > len(parts) {
		return Info{}, fmt.Errorf("the result of %s has no part %d; its last is %d", info.Name, part, len(parts))
	}
	info.Result = parts[part-1]
	info.Part = part
	info.Parts = len(parts)
	return info, nil
}

// split returns the parts of a result, of which there is at least one.
func split(text string) []string {
	var parts []string
	start, size := 0, 0
	for i, r := range text {
		width := len(string(r))
		if strings.ContainsRune("\"\\\n\t", r) {
			width++ // JSON escapes it
		}
		if size+width > partBytes {
			parts = append(parts, text[start:i])
			start = i
			size = 0
		}
		size += width
	}
	return append(parts, text[start:])
}

// Acknowledge takes a receipt. Once the person or its starter has had the whole result, the task is read and leaves the deck.
func (r *Runner) Acknowledge(req Request, receipt Receipt) error {
	t, err := r.findAllowed(req)
	if err != nil {
		return err
	}
	if !req.By.Person && !r.startedBy(t, req.By) {
		return nil
	}
	r.update(t, func() {
		if !t.over || !t.Started.Equal(receipt.Started) {
			return
		}
		if receipt.Part == t.delivered+1 {
			t.delivered++
		}
		if t.delivered >= receipt.Parts {
			t.Seen = true
			t.Read = true
		}
	})
	r.Deck.Flush()
	return nil
}
