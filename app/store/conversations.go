package store

import "agentdeck/core/session"

// Conversations returns the conversation that each process had open when the runs were last saved.
func (s *Store) Conversations() (map[session.Key]string, error) {
	runs, err := s.Runs()
	if err != nil {
		return nil, err
	}
	open := map[session.Key]string{}
	for _, run := range runs {
		if run.Status == Live {
			open[run.Key] = run.ID
		}
	}
	return open, nil
}
