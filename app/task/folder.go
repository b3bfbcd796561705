package task

import (
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/subpath"
)

// checkReach refuses an agent's task outside that agent's own folder, since a CLI reads its working folder without
// asking. An agent that is not identified may also be any of the sessions.
func checkReach(by session.Caller, dir string, sessions []session.Session) error {
	if by.Person || within(dir, by.Dir) {
		return nil
	}
	for _, s := range sessions {
		mayBeCaller := s.ID == by.Session || by.Session == "" && s.Host == session.Local
		if mayBeCaller && within(dir, s.Dir) {
			return nil
		}
	}
	return message.New("task_outside_folder", "an agent's task must work in that agent's own folder or below it, and {folder} is not; leave out --dir, or ask the person to start it", dir)
}

// within reports whether dir is top or below it, wherever their links lead.
func within(dir, top string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || top == "" {
		return false
	}
	top, err = filepath.EvalSymlinks(top)
	return err == nil && subpath.Within(dir, top)
}
