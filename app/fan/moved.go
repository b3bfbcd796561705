package fan

import (
	"slices"

	"agentdeck/app/fan/git"
	"agentdeck/core/protocol"
)

// adoptMoved gives a repository the fans that were made in it before it was renamed or moved.
// The caller holds g.mu.
func (g *Registry) adoptMoved(repo string) {
	linked := git.Linked(repo)
	for _, r := range g.fans {
		if r.Repo == repo || !r.listedIn(linked) {
			continue
		}
		stillAtRecordedPath := r.listedIn(git.Linked(r.Repo))
		if stillAtRecordedPath { // repo is a copy, which lists the same worktrees
			continue
		}
		// A fan of the same name belongs to a repository that had this path before. The two swap paths, so that names stay unique.
		for _, namesake := range g.fansOf(repo) {
			if namesake.Name == r.Name {
				namesake.Repo = r.Repo
				g.saveOrRetry(namesake)
			}
		}
		r.Repo = repo
		g.saveOrRetry(r)
	}
}

// listedIn reports whether any of the fan's worktrees is among a repository's.
func (r *record) listedIn(linked map[string]string) bool {
	return slices.ContainsFunc(r.Attempts, func(a protocol.Attempt) bool { return linked[a.Dir] != "" })
}
