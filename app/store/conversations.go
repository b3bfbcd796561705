package store

import "agentdeck/core/session"

// Conversations returns the conversation that each process had open when the runs were last saved.
func (s *Store) Conversations() (map[session.Key]string, error) {
	runs, err := s.Runs()
	if err != nil {
		return nil, err
	}
	open := map[session.Key]string{}
	for _, v := range runs {
		if v.Status == Live {
			open[v.Key] = v.ID
		}
	}
	return open, nil
}
