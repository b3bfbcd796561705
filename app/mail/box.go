package mail

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/atomicfile"
)

// box is a folder that only its owner can enter, with a file for each message.
type box string

// boxName binds a box to a session's identity, so that a reused id or pid inherits no mail.
func boxName(key session.Key) string {
	return fmt.Sprintf("%d-%d-%s", key.PID, key.Start, url.QueryEscape(key.Thread))
}

// ownerOf undoes [boxName].
func ownerOf(name string) (key session.Key, ok bool) {
	key.Host = session.Local
	_, _ = fmt.Sscanf(name, "%d-%d-%s", &key.PID, &key.Start, &key.Thread) // the last is often missing
	key.Thread, _ = url.QueryUnescape(key.Thread)                          // a failure shows in the comparison
	return key, boxName(key) == name
}

// path pads the id, so that names sort as ids do.
func (b box) path(id int64) string { return filepath.Join(string(b), fmt.Sprintf("%016d.json", id)) }

// ids lists the messages, oldest first.
func (b box) ids() ([]int64, error) {
	files, err := os.ReadDir(string(b))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, file := range files {
		if id, err := strconv.ParseInt(strings.TrimSuffix(file.Name(), ".json"), 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// put stores a whole message or none.
func (b box) put(m protocol.Mail) error {
	if err := os.MkdirAll(string(b), 0o700); err != nil {
		return err
	}
	return atomicfile.WriteJSON(b.path(m.ID), m)
}

// get reads a message. It sets a damaged one aside, so that it is reported once and holds up no other.
func (b box) get(id int64) (protocol.Mail, error) {
	data, err := os.ReadFile(b.path(id))
	if err != nil {
		return protocol.Mail{}, err
	}
	var m protocol.Mail
	err = json.Unmarshal(data, &m)
	if err == nil && m.ID == id {
		return m, nil
	}
	aside := b.path(id) + ".damaged"
	if err := atomicfile.Rename(b.path(id), aside); err != nil {
		return protocol.Mail{}, err
	}
	return protocol.Mail{}, message.New("mail_damaged", "a damaged message was set aside as {path}; read again for the others", aside)
}
