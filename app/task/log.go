package task

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"agentdeck/core/protocol"
)

// A task's log is JSON lines in numbered parts, of which the last two are kept.
// A position in it is a part's number times partSize, plus an offset.
const (
	partSize = 1 << 20
	// maxEvent is in bytes. JSON may take six for each, and an event must fit a part.
	maxEvent = 64 << 10
)

func partPath(folder string, part int64) string {
	return filepath.Join(folder, "log."+strconv.FormatInt(part, 10))
}

// appendLog writes an event at the log's end, and returns the new end.
func appendLog(folder string, end int64, e protocol.TaskEvent) (int64, error) {
	line, err := json.Marshal(e)
	if err != nil {
		return end, err
	}
	line = append(line, '\n')
	part := end / partSize
	offset := end % partSize
	if offset+int64(len(line)) >= partSize {
		part++
		offset = 0
		_ = os.Remove(partPath(folder, part-2)) // at first there is none
	}
	if err := writeAt(partPath(folder, part), line, offset); err != nil {
		return end, err
	}
	return part*partSize + offset + int64(len(line)), nil
}

func writeAt(path string, data []byte, offset int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if _, err := file.WriteAt(data, offset); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

// readLog returns the events from a position on, as far as its part or the log's end.
func readLog(folder string, from, end int64) (protocol.TaskLogPart, error) {
	from = min(max(from, 0), end)
	oldest := (end/partSize - 1) * partSize
	l := protocol.TaskLogPart{Events: []protocol.TaskEvent{}, Dropped: from < oldest}
	from = max(from, oldest)
	part := from / partSize
	partStart := part * partSize
	l.Next = min(end, partStart+partSize)
	if from == end {
		return l, nil
	}
	data, err := os.ReadFile(partPath(folder, part))
	if errors.Is(err, os.ErrNotExist) { // the supervisor has dropped this part since it wrote the record
		l.Dropped = true
		return l, nil
	}
	if err != nil {
		return l, err
	}
	size := int64(len(data))
	first := min(size, from-partStart)
	last := min(size, l.Next-partStart)
	for line := range bytes.Lines(data[first:last]) {
		var e protocol.TaskEvent
		if err := json.Unmarshal(line, &e); err != nil {
			continue // a full disk has torn it
		}
		l.Events = append(l.Events, e)
	}
	return l, nil
}
