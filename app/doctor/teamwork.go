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

func checkGit(context.Context, *Patient) []Finding {
	path, err := exec.LookPath("git")
	if err != nil {
		return one(Note, "not installed, or not on PATH; only fan needs it", "")
	}
	return one(OK, path, "")
}

func checkGrants(_ context.Context, p *Patient) []Finding {
	if len(p.Grants) == 0 {
		return one(OK, "none; an agent may report, read the status, use mail, ask you and delegate in SAFE", "")
	}
	return gather(slices.Sorted(maps.Keys(p.Grants)), func(name string) []Finding {
		wanted, _ := session.ParseGrants(p.Grants[name]) // they were checked on loading
		f := Finding{Subject: name, Level: OK, Detail: wanted.String()}
		switch {
		case p.WaitingErr != nil:
			f.Level, f.Detail = Warning, fmt.Sprintf("%s, but its approval is not known: %v", wanted, p.WaitingErr)
		case slices.ContainsFunc(p.Waiting, func(c protocol.ConfigChange) bool { return strings.HasPrefix(c.Key, "grants."+name+".") }):
			f.Level, f.Detail, f.Fix = Warning, f.Detail+", of which some wait for approval", "run agentdeck config apply"
		}
		return []Finding{f}
	})
}

func checkTasks(_ context.Context, p *Patient) (findings []Finding) {
	for _, t := range p.Tasks {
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
