package doctor

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func checkGit(context.Context, *inputs) []Finding {
	path, err := exec.LookPath("git")
	if err != nil {
		return one(Note, "not installed, or not on PATH; only fan needs it", "")
	}
	return one(OK, path, "")
}

func checkGrants(_ context.Context, in *inputs) []Finding {
	if len(in.settings.Grants) == 0 {
		return one(OK, "none; an agent may report, read the status, use mail, ask you and delegate in SAFE", "")
	}
	return inParallel(slices.Sorted(maps.Keys(in.settings.Grants)), func(name string) []Finding {
		wanted, _ := session.ParseGrants(in.settings.Grants[name]) // they were checked on loading
		f := Finding{Subject: name, Level: OK, Detail: wanted.String()}
		switch {
		case in.waitingErr != nil:
			f.Level = Warning
			f.Detail = fmt.Sprintf("%s, but its approval is not known: %v", wanted, in.waitingErr)
		case slices.ContainsFunc(in.waiting, func(c protocol.ConfigChange) bool { return strings.HasPrefix(c.Key, "grants."+name+".") }):
			f.Level = Warning
			f.Detail += ", of which some wait for approval"
			f.Fix = "run agentdeck config apply"
		}
		return []Finding{f}
	})
}

func checkTasks(_ context.Context, in *inputs) (findings []Finding) {
	for _, t := range in.tasks {
		switch {
		case t.Stalled:
			findings = append(findings, Finding{Subject: t.Name, Level: Warning, Detail: "it has printed nothing for a while, and may have stalled",
				Fix: "look with agentdeck delegate status " + t.Name + ", or stop it"})
		case t.Alive:
			findings = append(findings, Finding{Subject: t.Name, Level: OK, Detail: "running"})
		}
	}
	return findings
}
