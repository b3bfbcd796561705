package task

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

// partBytes bounds a part of a result, even written as a JSON string. With what is
// put around it, that stays under the 10,000 bytes at which Codex cuts a tool's result.
const partBytes = 6000

// Result is [Runner.Status] with the result of a task that is over, or unless part is zero, a part of that.
// It stays unread until [Runner.Acknowledge].
func (r *Runner) Result(req Request, part int) (protocol.TaskInfo, error) {
	t, err := r.findAllowed(req)
	if err != nil {
		return protocol.TaskInfo{}, err
	}
	info := r.info(t)
	if info.Alive {
		return protocol.TaskInfo{}, message.New("task_still_running", "the task {task} is still running; to wait for it, run agentdeck delegate wait {task}", info.Name)
	}
	text, err := os.ReadFile(filepath.Join(t.folder, resultFile))
	neverWritten := errors.Is(err, os.ErrNotExist) && info.State != protocol.TaskDone // a killed supervisor leaves none
	if err != nil && !neverWritten {
		return protocol.TaskInfo{}, message.New("task_result_unreadable", "cannot read the result: {cause}", err)
	}
	info.Result = string(text)
	info.Events = nil
	if part == 0 {
		return info, nil
	}
	parts := split(info.Result)
	if part < 1 || part > len(parts) {
		return protocol.TaskInfo{}, message.New("task_no_such_part", "the result of {task} has no part {part}; its last is {last}", info.Name, part, len(parts))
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

// Acknowledge takes a receipt. Once the person or its starter has had the whole result, the task is read:
// it leaves the deck, and its notice is withdrawn.
func (r *Runner) Acknowledge(req Request, receipt protocol.TaskReceipt) error {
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
			t.Told = true
		}
	})
	if r.snapshot(t).Read {
		r.withdrawNotice(t)
	}
	r.options.Deck.Flush()
	return nil
}
