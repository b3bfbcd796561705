package doctor

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
)

func checkGit(context.Context, *inputs) []Finding {
	path, err := exec.LookPath("git")
	if err != nil {
		return found(Note, message.New("found_no_git", "not installed, or not on PATH; only fan needs it")).only()
	}
	return found(OK, message.Plain(path)).only()
}

func checkGrants(_ context.Context, in *inputs) []Finding {
	if len(in.settings.Grants) == 0 {
		said := message.New("found_no_grants", "none; an agent may only report its state, read the status, use mail and ask you questions")
		return found(OK, said).only()
	}
	return inParallel(slices.Sorted(maps.Keys(in.settings.Grants)), func(name string) []Finding {
		wanted, _ := session.ParseGrants(in.settings.Grants[name]) // they were checked on loading
		switch {
		case in.waitingErr != nil:
			said := message.New("found_grants_unknown", "{grants}, but its approval is not known: {cause}", wanted, in.waitingErr)
			return found(Warning, said).about(name).only()
		case slices.ContainsFunc(in.waiting, func(c protocol.ConfigChange) bool { return strings.HasPrefix(c.Key, "grants."+name+".") }):
			return found(Warning, message.New("found_grants_wait", "{grants}, of which some wait for approval", wanted)).about(name).
				fix(local.Approval, applyThem).only()
		}
		return found(OK, message.Plain(wanted.String())).about(name).only()
	})
}

func checkTasks(_ context.Context, in *inputs) (findings []Finding) {
	for _, t := range in.tasks {
		switch {
		case t.Stalled:
			said := message.New("found_stalled", "it has printed nothing for a while, and may have stalled")
			findings = append(findings, found(Warning, said).about(t.Name).
				fix(local.ShowSessions, message.New("fix_stalled", "look with agentdeck delegate status {task}, or stop it", t.Name)))
		case t.Alive:
			findings = append(findings, found(OK, running).about(t.Name))
		}
	}
	return findings
}
