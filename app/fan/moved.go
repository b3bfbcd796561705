package fan

import (
	"slices"

	"agentdeck/app/fan/git"
	"agentdeck/core/protocol"
)

// adoptMoved gives a repository the fans that were made in it before it was renamed or moved.
// A copy of a repository lists the same worktrees, so the one at the recorded path comes first.
func (g *Registry) adoptMoved(repo string) {
	linked := git.Linked(repo)
	for _, r := range g.fans {
		if r.Repo == repo || !r.listedIn(linked) || r.listedIn(git.Linked(r.Repo)) {
			continue
		}
		for _, namesake := range g.fansOf(repo) { // a fan of a repository that had this path before; the two swap paths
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
