package store

import "agentdeck/core/session"

// Conversations returns the conversation that each process had open when the visits were last saved.
func (s *Store) Conversations() (map[session.Key]string, error) {
	visits, err := s.Visits()
	if err != nil {
		return nil, err
	}
	open := map[session.Key]string{}
	for _, v := range visits {
		if v.Fate == Live {
			open[v.Key] = v.ID
		}
	}
	return open, nil
}
