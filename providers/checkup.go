package providers

import (
	"context"
	"fmt"
	"os/exec"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/terminal/tmux"
)

// Program is a CLI, or tmux, as it is installed.
type Program struct {
	// Path is empty if it is not on PATH, and Version if it gives none.
	Path, Version string
	// Tested is the version that AgentDeck was checked against, if any.
	Tested string
}

// Tmux looks for tmux.
func Tmux(ctx context.Context) Program {
	path, err := tmux.Program()
	if err != nil {
		return Program{}
	}
	return Program{Path: path, Version: version(ctx, "", nil, path, "-V")}
}

// Program looks for a CLI. Only a built-in one is run, since only those are known to take --version.
func (c *Catalog) Program(ctx context.Context, name string) Program {
	k := c.named(name)
	for _, file := range k.Process.Names {
		path, err := exec.LookPath(file)
		if err != nil {
			continue
		}
		if _, custom := k.provider.(ruled); custom {
			return Program{Path: path}
		}
		return Program{Path: path, Version: version(ctx, "", nil, path, "--version"), Tested: k.Tested}
	}
	return Program{Tested: k.Tested}
}

// Gap is a source of evidence that a live session should have, and lacks.
type Gap struct {
	Session string `json:"session"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Gaps says which of a session's sources are gone.
func (d *Discovery) Gaps(x session.Explanation) (gaps []Gap) {
	s, a := x.Session, d.agent(x.Session.Key)
	k := d.catalog().named(s.Provider)
	if _, custom := k.provider.(ruled); a == nil || a.volunteer || custom || s.Suspended {
		return nil
	}
	gap := func(problem, fix string) { gaps = append(gaps, Gap{s.ID, problem, fix}) }
	silent := func(source session.Source) bool {
		return !slices.ContainsFunc(x.Claims, func(c session.Claim) bool { return c.Source == source })
	}
	update := "if " + k.Label + " was updated, update AgentDeck too"
	switch starting := x.Verdict.Source == session.Screen && s.State.Blocked(); {
	case starting, !silent(session.Report): // a trust or sign-in screen comes before any file
	case k.Expect.Report != "":
		gap(fmt.Sprintf("its %s is gone or in a new format, so its state rests on %s", k.Expect.Report, s.Source), "restart the agent; "+update)
	case silent(session.Transcript) && s.Conversation == "":
		gap(fmt.Sprintf("no transcript under %s is known to be its own, so it has no numbers and its state rests on %s", a.Home, s.Source), transcriptFix(k))
	}
	if s.Skipped > 0 {
		gap(fmt.Sprintf("%d of its records were skipped as cut, huge or of unknown format, so its numbers may be low", s.Skipped), update)
	}
	if a.untitled() {
		gap("its pane title is off, so changes of state show later", k.Expect.TitleFix)
	}
	return gaps
}

func transcriptFix(k *cli) string {
	const fix = "send it a first prompt"
	if _, ok := k.provider.(provider.Integrator); ok {
		return fix + ", or run agentdeck integration install " + k.Name
	}
	return fix + ", or restart it"
}

func (a *agent) untitled() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sight.untitled
}
