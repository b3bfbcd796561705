package task

import (
	"encoding/json"
	"os"
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/atomicfile"
)

// The files of a task's folder, besides the log.
const (
	recordFile = "task.json"
	resultFile = "result"
	// filesFolder holds what the provider gives its CLI.
	filesFolder = "files"
)

// record is all that is kept of a task, but its log and result. The supervisor
// writes it while there is one, and the coordinator after that.
type record struct {
	protocol.TaskInfo
	// Guard and Supervisor are the two processes above the CLI. The first is the task's identity on the deck.
	Guard      process `json:"guard"`
	Supervisor process `json:"supervisor"`
	// Processes are those below them when they were last listed.
	Processes []process `json:"processes,omitempty"`

	// Person is set if the person started it, and Starter if a session did.
	Person  bool    `json:"person,omitempty"`
	Starter process `json:"starter,omitzero"`
	// Unproven is set if Starter is only the word of an unidentified agent, whose task it stays.
	Unproven bool `json:"unproven,omitempty"`

	// Conversation is the CLI's own id for the task. By it, history does not count the task again if it is resumed.
	Conversation string `json:"conversation,omitempty"`
	// Edited is the paths of Changes.
	Edited []string `json:"edited,omitempty"`
	// Logged is the position of the log's end.
	Logged int64 `json:"logged"`

	// Told is set once the notice is queued or needless, Seen once the task has
	// left the deck, and Read once the person or its starter has had its result.
	Told bool `json:"told,omitempty"`
	Seen bool `json:"seen,omitempty"`
	Read bool `json:"read,omitempty"`
}

// process is a local [session.Key] that comes back whole from JSON.
type process struct {
	PID    int    `json:"pid"`
	Start  int64  `json:"start"`
	Thread string `json:"thread,omitempty"`
}

func processOf(k session.Key) process { return process{PID: k.PID, Start: k.Start, Thread: k.Thread} }

func (p process) key() session.Key {
	return session.Key{Host: session.Local, PID: p.PID, Start: p.Start, Thread: p.Thread}
}

// unread reports whether the task has a result that somebody still expects.
func (r *record) unread() bool { return !r.Read && r.State != protocol.TaskStopped }

// keys returns the keys of Processes.
func (r *record) keys() []session.Key {
	keys := make([]session.Key, len(r.Processes))
	for i, p := range r.Processes {
		keys[i] = p.key()
	}
	return keys
}

func readRecord(folder string) (record, error) {
	data, err := os.ReadFile(filepath.Join(folder, recordFile))
	if err != nil {
		return record{}, err
	}
	var r record
	err = json.Unmarshal(data, &r)
	if err != nil || r.Guard.PID == 0 {
		return record{}, message.New("task_record_damaged", "its record is damaged")
	}
	return r, nil
}

// write replaces the record in one step. It does not wait for the disk, since it may run ten times a second.
func (r *record) write(folder string) error {
	return atomicfile.WriteJSONUnsynced(filepath.Join(folder, recordFile), r)
}
