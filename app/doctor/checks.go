package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"agentdeck/app/client"
	"agentdeck/app/desktop"
	"agentdeck/app/integration"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/installed"
	"agentdeck/ui/notify"
	"agentdeck/ui/tray"
	"agentdeck/ui/window"
)

type check struct {
	name string
	run  func(context.Context, *inputs) []Finding
}

// checks are in the order of the report. docs/troubleshooting.md lists them.
var checks = []check{
	{name: "config", run: checkConfig},
	{name: "rules", run: checkRules},
	{name: "coordinator", run: checkCoordinator},
	{name: "tmux", run: checkTmux},
	{name: "git", run: checkGit},
	{name: "cli", run: checkCLIs},
	{name: "integration", run: checkIntegrations},
	{name: "session", run: checkSessions},
	{name: "task", run: checkTasks},
	{name: "grants", run: checkGrants},
	{name: "host", run: checkHosts},
	{name: "push", run: checkPush},
	{name: "tray", run: shownByApp(tray.Check, "run AgentDeck in a desktop session that has a tray; alerts work without one")},
	{name: "notifications", run: shownByApp(notify.Check, "run AgentDeck in a desktop session with a notification server, such as dunst or mako")},
	{name: "window", run: available(window.Check, "run the full build in a desktop session, or use agentdeck status")},
	{name: "focus", run: checkFocus},
	{name: "hotkey", run: checkHotkey},
	{name: "board", run: checkBoard},
}

func checkConfig(_ context.Context, in *inputs) []Finding {
	if in.configErr != nil {
		return one(Fault, in.configErr.Error(), "correct the file; it is read again when saved")
	}
	if _, err := os.Stat(in.configFile); err != nil {
		return one(OK, "the defaults; there is no "+in.configFile, "")
	}
	return one(OK, in.configFile, "")
}

func checkRules(_ context.Context, in *inputs) (findings []Finding) {
	if in.rulesErr == nil {
		return one(OK, "no errors in "+in.Paths.Rules(), "")
	}
	for problem := range strings.Lines(in.rulesErr.Error()) {
		findings = append(findings, Finding{Level: Fault, Detail: problem, Fix: "correct or remove the file, which is left out until then"})
	}
	return findings
}

func checkCoordinator(_ context.Context, in *inputs) []Finding {
	switch {
	case errors.Is(in.statusErr, client.ErrNotRunning):
		return one(Warning, "not running, so no session is checked", "start agentdeck, or agentdeck daemon")
	case in.statusErr != nil:
		return one(Fault, in.statusErr.Error(), "end its process and start it again; its log is "+in.Paths.Log())
	}
	findings := one(OK, "running", "")
	if in.versionMismatch != "" {
		findings = one(Warning, in.versionMismatch, "start agentdeck, which takes over from it")
	}
	for _, problem := range in.status.Problems {
		aboutConfig := problem.Code == message.ConfigNotInForce || problem.Code == message.LastConfigKept
		switch {
		case aboutConfig && in.configErr != nil, problem.Code == message.BadRules && in.rulesErr != nil: // other checks tell of these
		case problem.Code == message.AwaitsApproval:
			findings = append(findings, Finding{Level: Warning, Detail: problem.Text, Fix: "run it yourself, to see the change and allow it"})
		default:
			findings = append(findings, Finding{Level: Fault, Detail: problem.Text, Fix: "see " + in.Paths.Log()})
		}
	}
	return findings
}

func checkTmux(ctx context.Context, in *inputs) []Finding {
	tmux := installed.Tmux(ctx)
	var version [2]int
	_, err := fmt.Sscanf(tmux.Version, "%d.%d", &version[0], &version[1])
	switch {
	case tmux.Path == "":
		return one(OK, "not installed; agents have their dialogs and controls under agentdeck run", "")
	case in.status.NoTmux:
		return one(Fault, tmux.Path+" is not on the running AgentDeck's PATH", "run agentdeck quit, and start it from this shell")
	case err == nil && slices.Compare(version[:], []int{3, 2}) < 0:
		return one(Warning, tmux.Version+" is older than any that is supported", "install tmux 3.2 or later")
	}
	return one(OK, strings.TrimSpace(tmux.Version+" at "+tmux.Path), "")
}

func checkCLIs(ctx context.Context, in *inputs) []Finding {
	return inParallel(in.Catalog.Names(), func(name string) []Finding {
		f := describeCLI(installed.CLI(ctx, in.Catalog, name))
		f.Subject = name
		return []Finding{f}
	})
}

func describeCLI(cli installed.Program) Finding {
	switch {
	case cli.Path == "":
		return Finding{Level: Note, Detail: "not installed, or not on PATH"}
	case cli.Tested == "":
		return Finding{Level: Note, Detail: strings.TrimSpace(cli.Version + " at " + cli.Path + "; no version of it has been tested")}
	case cli.Version == "":
		return Finding{Level: Warning, Detail: cli.Path + " gives no version", Fix: "run it with --version to see why"}
	case cli.Version != cli.Tested:
		return Finding{
			Level:  Note,
			Detail: fmt.Sprintf("%s at %s; the tested version is %s", cli.Version, cli.Path, cli.Tested),
			Fix:    "if its states look wrong, update AgentDeck or go back to " + cli.Tested,
		}
	}
	return Finding{Level: OK, Detail: cli.Version + ", as tested"}
}

var integrationLevels = map[integration.State]Level{
	integration.Working: OK, integration.Missing: Note, integration.Unheard: Warning,
	integration.Removed: Warning, integration.Outdated: Warning, integration.Unusable: Warning,
}

// checkIntegrations leaves out the homes of CLIs that have never run.
func checkIntegrations(_ context.Context, in *inputs) (findings []Finding) {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	for _, name := range in.Catalog.Names() {
		for _, t := range in.Targets(name) {
			s := t.Status()
			if s.State != integration.Missing || slices.ContainsFunc(s.Homes, exists) {
				findings = append(findings, Finding{Subject: name, Level: integrationLevels[s.State], Detail: s.File + ": " + s.Detail, Fix: s.Fix})
			}
		}
	}
	return findings
}

func checkSessions(_ context.Context, in *inputs) (findings []Finding) {
	for _, s := range in.status.Sessions {
		before := len(findings)
		for _, gap := range in.gaps {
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

func available(check func() error, fix string) func(context.Context, *inputs) []Finding {
	return func(context.Context, *inputs) []Finding {
		if err := check(); err != nil {
			return one(Warning, err.Error(), fix)
		}
		return one(OK, "available", "")
	}
}

// shownByApp is [available] for what shows only while the app runs on this desktop.
func shownByApp(check func() error, fix string) func(context.Context, *inputs) []Finding {
	return func(ctx context.Context, in *inputs) []Finding {
		if err := check(); err != nil {
			return one(Warning, err.Error(), fix)
		}
		if err := desktop.Check(ctx, in.Paths); err != nil {
			return one(Warning, err.Error(), "run agentdeck --hidden, or turn on Start at login in its menu")
		}
		return one(OK, "available", "")
	}
}

func checkBoard(_ context.Context, in *inputs) []Finding {
	b := in.status.Board
	switch b.State {
	case "":
		return nil
	case session.BoardConnected, session.BoardYielded:
		return one(OK, b.Summary(), "")
	default:
		return one(Warning, b.Summary(), b.Fix)
	}
}
