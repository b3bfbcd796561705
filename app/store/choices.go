package store

import (
	"encoding/json"

	"agentdeck/core/prefs"
)

// Choices returns the preferences that were chosen from the menu or the window.
func (s *Store) Choices() (prefs.Choices, error) {
	var data []byte
	row := s.db.QueryRow("SELECT ifnull((SELECT value FROM setting WHERE name = 'choices'), '{}')")
	if err := row.Scan(&data); err != nil {
		return nil, s.wrapError("read the preferences in", err)
	}
	var choices prefs.Choices
	if err := json.Unmarshal(data, &choices); err != nil {
		return nil, s.wrapError("read the preferences in", err)
	}
	return choices, nil
}

// SaveChoices replaces what [Store.Choices] returns.
func (s *Store) SaveChoices(c prefs.Choices) error {
	data, err := json.Marshal(c)
	if err != nil {
		return s.wrapError("save the preferences in", err)
	}
	if _, err := s.db.Exec("REPLACE INTO setting VALUES ('choices', ?)", string(data)); err != nil {
		return s.wrapError("save the preferences in", err)
	}
	return nil
}
