package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"agentdeck/app/client"
	"agentdeck/app/desktop"
	"agentdeck/app/integration"
	"agentdeck/core/message"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/providers/installed"
	"agentdeck/ui/notify"
	"agentdeck/ui/tray"
	"agentdeck/ui/window"
)

// What the checks say.
var (
	running   = message.New("found_running", "running")
	usable    = message.New("found_available", "available")
	applyThem = message.New("fix_apply", "run agentdeck config apply")
	useTray   = message.New("fix_tray", "run AgentDeck in a desktop session that has a tray; alerts work without one")
)

type check struct {
	name string
	run  func(context.Context, *inputs) []Finding
}

// checks are in the order of the report.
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
	{name: "tray", run: shownByApp(tray.Check, useTray)},
	{name: "notifications", run: shownByApp(notify.Check, advice.notifications)},
	{name: "window", run: checkWindow},
	{name: "focus", run: checkFocus},
	{name: "hotkey", run: checkHotkey},
	{name: "board", run: checkBoard},
}

func checkConfig(_ context.Context, in *inputs) []Finding {
	if in.configErr != nil {
		return found(Fault, in.configErr).
			fix(local.OpenConfig, message.New("fix_config", "correct the file; it is read again when saved")).only()
	}
	if _, err := os.Stat(in.configFile); err != nil {
		return found(OK, message.New("found_defaults", "the defaults; there is no {path}", in.configFile)).only()
	}
	return found(OK, message.Plain(in.configFile)).only()
}

func checkRules(_ context.Context, in *inputs) (findings []Finding) {
	if in.rulesErr == nil {
		return found(OK, message.New("found_rules", "no errors in {path}", in.Paths.Rules())).only()
	}
	for problem := range strings.Lines(in.rulesErr.Error()) {
		findings = append(findings, found(Fault, message.Plain(problem)).
			fix(local.OpenRules, message.New("fix_rules", "correct or remove the file; it is ignored until then")))
	}
	return findings
}

func checkCoordinator(_ context.Context, in *inputs) []Finding {
	switch {
	case errors.Is(in.statusErr, client.ErrNotRunning):
		return found(Warning, message.New("found_not_running", "not running, so no session is checked")).
			fix(local.ByHand, message.New("fix_start", "start agentdeck, or agentdeck daemon")).only()
	case in.statusErr != nil:
		return found(Fault, in.statusErr).
			fix(local.OpenLog, message.New("fix_frozen", "end its process and start it again; its log is {path}", in.Paths.Log())).only()
	}
	findings := found(OK, running).only()
	if in.versionMismatch != "" {
		findings = found(Warning, message.Plain(in.versionMismatch)).
			fix(local.ByHand, message.New("fix_take_over", "start agentdeck, which takes over from it")).only()
	}
	for _, problem := range in.status.Problems {
		aboutConfig := problem.Code == message.ConfigNotInForce || problem.Code == message.LastConfigKept
		switch {
		case aboutConfig && in.configErr != nil, problem.Code == message.BadRules && in.rulesErr != nil: // other checks tell of these
		case problem.Code == message.AwaitsApproval:
			findings = append(findings, found(Warning, problem).
				fix(local.Approval, message.New("fix_review", "run that command yourself, to see the change and approve it")))
		default:
			findings = append(findings, found(Fault, problem).
				fix(local.OpenLog, message.New("fix_see_log", "see {path}", in.Paths.Log())))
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
		return found(OK, advice.noMultiplexer).only()
	case in.status.NoTmux:
		return found(Fault, message.New("found_tmux_off_path", "{path} is not on the running AgentDeck's PATH", tmux.Path)).
			fix(local.ByHand, message.New("fix_restart_here", "run agentdeck quit, and start it from this shell")).only()
	case err == nil && runtime.GOOS != "windows" && slices.Compare(version[:], []int{3, 2}) < 0:
		return found(Warning, message.New("found_old_tmux", "{version} is older than any that is supported", tmux.Version)).
			fix(local.ByHand, message.New("fix_tmux", "install tmux 3.2 or later")).only()
	}
	return found(OK, versionAt(tmux)).only()
}

func checkCLIs(ctx context.Context, in *inputs) []Finding {
	return inParallel(in.Catalog.Names(), func(name string) []Finding {
		return describeCLI(installed.CLI(ctx, in.Catalog, name)).about(name).only()
	})
}

func versionAt(p installed.Program) message.Message {
	if p.Version == "" {
		return message.New("found_at", "at {path}", p.Path)
	}
	return message.New("found_version_at", "{version} at {path}", p.Version, p.Path)
}

// Condense puts the CLIs that are not installed into one finding, in the place of the first.
func Condense(findings []Finding) []Finding {
	isAbsent := func(f Finding) bool { return f.Said.Code == "found_no_cli" }
	first := slices.IndexFunc(findings, isAbsent)
	if first < 0 {
		return findings
	}
	var names []string
	for _, f := range findings {
		if isAbsent(f) {
			names = append(names, f.Subject)
		}
	}
	all := findings[first]
	all.Subject = ""
	all.Detail += ": " + strings.Join(names, ", ")
	return slices.Insert(slices.DeleteFunc(slices.Clone(findings), isAbsent), first, all)
}

func describeCLI(cli installed.Program) Finding {
	switch {
	case cli.Path == "":
		return found(Note, message.New("found_no_cli", "not installed, or not on PATH"))
	case cli.Tested == "":
		return found(Note, message.New("found_untested", "{program}; no version of it has been tested", versionAt(cli)))
	case cli.Version == "":
		return found(Warning, message.New("found_no_version", "{path} prints no version", cli.Path)).
			fix(local.ByHand, message.New("fix_no_version", "run it with --version to see why"))
	case cli.Version != cli.Tested:
		howToFix := message.New("fix_other_version", "if its states look wrong, update AgentDeck or go back to {tested}", cli.Tested)
		return found(Note, message.New("found_other_version", "{program}; the tested version is {tested}", versionAt(cli), cli.Tested)).
			fix(local.ByHand, howToFix)
	}
	return found(OK, message.New("found_tested", "{version}, as tested", cli.Version))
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
			level := integrationLevels[s.State]
			if s.State == integration.Missing && t.Needed {
				level = Warning
			}
			if level != Note || slices.ContainsFunc(s.Homes, exists) {
				said := message.New("found_in_file", "{path}: {cause}", s.File, s.Said)
				findings = append(findings, found(level, said).about(name).fix(local.Integrate, s.Advice))
			}
		}
	}
	for _, name := range in.CannotHold() {
		said := message.New("cannot_hold", "it cannot hand its approvals to the inbox; take it out of inbox.hold, and use inbox.answers")
		findings = append(findings, found(Warning, said).about(name))
	}
	return findings
}

func checkSessions(_ context.Context, in *inputs) (findings []Finding) {
	for _, s := range in.status.Sessions {
		before := len(findings)
		for _, gap := range in.gaps {
			if gap.Session == s.ID {
				findings = append(findings, found(Warning, message.Received(gap.Problem, gap.ProblemDetail)).about(s.ID).
					fix(local.GoToSession, message.Received(gap.Fix, gap.FixDetail)))
			}
		}
		if len(findings) == before && s.Host == session.Local {
			findings = append(findings, found(OK, message.New("found_state", "{state}, by {source}", s.State, s.Source)).about(s.ID))
		}
	}
	return findings
}

func checkWindow(ctx context.Context, in *inputs) []Finding {
	err := window.Check()
	if err != nil && !desktop.HasWindow(ctx, in.Paths) {
		return found(Warning, err).fix(local.ByHand, advice.window).only()
	}
	return found(OK, usable).only()
}

// shownByApp makes a check of something that shows only while the app runs on this desktop.
func shownByApp(check func() error, fix message.Message) func(context.Context, *inputs) []Finding {
	return func(ctx context.Context, in *inputs) []Finding {
		if err := check(); err != nil {
			return found(Warning, err).fix(local.ByHand, fix).only()
		}
		if err := desktop.Check(ctx, in.Paths); err != nil {
			return found(Warning, err).
				fix(local.Integrate, message.New("fix_start_app", "run agentdeck --hidden, or turn on Start at login in its menu")).only()
		}
		return found(OK, usable).only()
	}
}

func checkBoard(_ context.Context, in *inputs) []Finding {
	b := in.status.Board
	said := message.Plain(b.State.Label())
	if b.Port != "" {
		said = message.New("found_board", "{state} ({port})", said, b.Port)
	}
	switch b.State {
	case "":
		return nil
	case session.BoardConnected, session.BoardYielded:
		return found(OK, said).only()
	default:
		return found(Warning, said).fix(local.SetUpBoard, message.Plain(b.Fix)).only()
	}
}
