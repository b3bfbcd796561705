package store

import (
	"encoding/json"

	"agentdeck/core/prefs"
)

// Choices returns the preferences that were chosen from the menu or the window.
func (s *Store) Choices() (c prefs.Choices, err error) {
	var data []byte
	if err = s.db.QueryRow("SELECT ifnull((SELECT value FROM setting WHERE name = 'choices'), '{}')").Scan(&data); err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		return nil, s.failure("read the preferences in", err)
	}
	return c, nil
}

// SaveChoices replaces what [Store.Choices] returns.
func (s *Store) SaveChoices(c prefs.Choices) error {
	data, err := json.Marshal(c)
	if err == nil {
		_, err = s.db.Exec("REPLACE INTO setting VALUES ('choices', ?)", string(data))
	}
	if err != nil {
		return s.failure("save the preferences in", err)
	}
	return nil
}
