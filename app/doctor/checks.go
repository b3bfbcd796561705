package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"agentdeck/app/desktop"
	"agentdeck/app/integration"
	"agentdeck/core/session"
	"agentdeck/providers/installed"
	"agentdeck/ui/notify"
	"agentdeck/ui/tray"
	"agentdeck/ui/window"
)

type check struct {
	name string
	run  func(context.Context, *Patient) []Finding
}

// checks are in the order of the report. docs/troubleshooting.md lists them.
var checks = []check{
	{"config", checkConfig},
	{"rules", checkRules},
	{"coordinator", checkCoordinator},
	{"tmux", checkTmux},
	{"git", checkGit},
	{"cli", checkCLIs},
	{"integration", checkIntegrations},
	{"session", checkSessions},
	{"task", checkTasks},
	{"grants", checkGrants},
	{"host", checkHosts},
	{"push", checkPush},
	{"tray", shownByApp(tray.Check, "run AgentDeck in a desktop session that has a tray; alerts work without one")},
	{"notifications", shownByApp(notify.Check, "run AgentDeck in a desktop session with a notification server, such as dunst or mako")},
	{"window", available(window.Check, "run the full build in a desktop session, or use agentdeck status")},
	{"focus", checkFocus},
	{"hotkey", checkHotkey},
	{"board", checkBoard},
}

func checkConfig(_ context.Context, p *Patient) []Finding {
	if p.ConfigErr != nil {
		return one(Fault, p.ConfigErr.Error(), "correct the file; it is read again when saved")
	}
	if _, err := os.Stat(p.ConfigFile); err != nil {
		return one(OK, "the defaults; there is no "+p.ConfigFile, "")
	}
	return one(OK, p.ConfigFile, "")
}

func checkRules(_ context.Context, p *Patient) (findings []Finding) {
	if p.RulesErr == nil {
		return one(OK, "no errors in "+p.Paths.Rules(), "")
	}
	for problem := range strings.Lines(p.RulesErr.Error()) {
		findings = append(findings, Finding{Level: Fault, Detail: problem, Fix: "correct or remove the file, which is left out until then"})
	}
	return findings
}

func checkCoordinator(_ context.Context, p *Patient) []Finding {
	switch {
	case p.Stopped:
		return one(Warning, "not running, so no session is checked", "start agentdeck, or agentdeck daemon")
	case p.StatusErr != nil:
		return one(Fault, p.StatusErr.Error(), "end its process and start it again; its log is "+p.Paths.Log())
	}
	findings := one(OK, "running", "")
	if p.OtherVersion != "" {
		findings = one(Warning, p.OtherVersion, "start agentdeck, which takes over from it")
	}
	for _, problem := range p.Status.Problems {
		told := func(err error) bool {
			return err != nil && strings.Contains(problem, session.Printable(err.Error(), 100))
		}
		switch {
		case told(p.ConfigErr), told(p.RulesErr):
		case strings.Contains(problem, "agentdeck config apply"):
			findings = append(findings, Finding{Level: Warning, Detail: problem, Fix: "run it yourself, to see the change and allow it"})
		default:
			findings = append(findings, Finding{Level: Fault, Detail: problem, Fix: "see " + p.Paths.Log()})
		}
	}
	return findings
}

func checkTmux(ctx context.Context, p *Patient) []Finding {
	tmux := installed.Tmux(ctx)
	var version [2]int
	_, err := fmt.Sscanf(tmux.Version, "%d.%d", &version[0], &version[1])
	switch {
	case tmux.Path == "":
		return one(Warning, "not installed, so no screen is read and no key is sent", "install tmux 3.2 or later")
	case p.Status.NoTmux:
		return one(Fault, tmux.Path+" is not on the running AgentDeck's PATH", "run agentdeck quit, and start it from this shell")
	case err == nil && slices.Compare(version[:], []int{3, 2}) < 0:
		return one(Warning, tmux.Version+" is older than any that is supported", "install tmux 3.2 or later")
	}
	return one(OK, strings.TrimSpace(tmux.Version+" at "+tmux.Path), "")
}

func checkCLIs(ctx context.Context, p *Patient) []Finding {
	return gather(p.Catalog.Names(), func(name string) []Finding {
		f := Finding{Subject: name, Level: Note}
		switch cli := installed.CLI(ctx, p.Catalog, name); {
		case cli.Path == "":
			f.Detail = "not installed, or not on PATH"
		case cli.Tested == "":
			f.Detail = strings.TrimSpace(cli.Version + " at " + cli.Path + "; no version of it has been tested")
		case cli.Version == "":
			f.Level, f.Detail, f.Fix = Warning, cli.Path+" gives no version", "run it with --version to see why"
		case cli.Version != cli.Tested:
			f.Detail = fmt.Sprintf("%s at %s; the tested version is %s", cli.Version, cli.Path, cli.Tested)
			f.Fix = "if its states look wrong, update AgentDeck or go back to " + cli.Tested
		default:
			f.Level, f.Detail = OK, cli.Version+", as tested"
		}
		return []Finding{f}
	})
}

var integrationLevels = map[integration.State]Level{
	integration.Working: OK, integration.Missing: Note, integration.Unheard: Warning,
	integration.Removed: Warning, integration.Outdated: Warning, integration.Unusable: Warning,
}

// checkIntegrations leaves out the homes of CLIs that have never run.
func checkIntegrations(_ context.Context, p *Patient) (findings []Finding) {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	for _, name := range p.Catalog.Names() {
		for _, t := range p.Targets(name) {
			if s := t.Status(); s.State != integration.Missing || slices.ContainsFunc(s.Homes, exists) {
				findings = append(findings, Finding{Subject: name, Level: integrationLevels[s.State], Detail: s.File + ": " + s.Detail, Fix: s.Fix})
			}
		}
	}
	return findings
}

func checkSessions(_ context.Context, p *Patient) (findings []Finding) {
	for _, s := range p.Status.Sessions {
		before := len(findings)
		for _, gap := range p.Gaps {
			if gap.Session == s.ID {
				findings = append(findings, Finding{Subject: s.ID, Level: Warning, Detail: gap.Problem, Fix: gap.Fix})
			}
		}
		if len(findings) == before && s.Host == session.Local {
			findings = append(findings, Finding{Subject: s.ID, Level: OK, Detail: fmt.Sprintf("%s, by %s", s.State, s.Source)})
		}
	}
	return findings
}

func available(check func() error, fix string) func(context.Context, *Patient) []Finding {
	return func(context.Context, *Patient) []Finding {
		if err := check(); err != nil {
			return one(Warning, err.Error(), fix)
		}
		return one(OK, "available", "")
	}
}

// shownByApp is [available] for what shows only while the app runs on this desktop.
func shownByApp(check func() error, fix string) func(context.Context, *Patient) []Finding {
	return func(ctx context.Context, p *Patient) []Finding {
		if err := check(); err != nil {
			return one(Warning, err.Error(), fix)
		}
		if err := desktop.Check(ctx, p.Paths); err != nil {
			return one(Warning, err.Error(), "run agentdeck --hidden, or turn on Start at login in its menu")
		}
		return one(OK, "available", "")
	}
}

func checkBoard(_ context.Context, p *Patient) []Finding {
	switch b := p.Status.Board; b.State {
	case "":
		return nil
	case session.BoardConnected, session.BoardYielded:
		return one(OK, b.Summary(), "")
	default:
		return one(Warning, b.Summary(), b.Fix)
	}
}
