//go:build unix

package app

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"agentdeck/app/doctor"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// setting reads a value from a JSON file below the home folder.
func (u *user) setting(file, path string) string {
	data, err := os.ReadFile(filepath.Join(u.Home, file))
	u.Must(err)
	return gjson.GetBytes(data, path).Str
}

func (u *user) integrations(provider, want string) {
	u.T.Helper()
	u.Wait("the integration to be "+want, func() bool {
		return gjson.Get(u.Run("integration", "status", provider, "--json"), "#.state").Raw == want
	})
}

// diagnosis waits for doctor to find something. It keeps the machine's own CLIs off its PATH.
func (u *user) diagnosis(check string, level doctor.Level, detail string) (err error) {
	u.T.Helper()
	var findings []doctor.Finding
	defer func() {
		if u.T.Failed() {
			u.T.Log(findings)
		}
	}()
	u.Wait(fmt.Sprint("doctor to say ", detail), func() bool {
		cmd := u.Command(u.Program, "doctor", "--json")
		cmd.Env = append(slices.Clip(cmd.Env), "PATH="+filepath.Dir(u.Program))
		var out []byte
		out, err = cmd.Output()
		findings = nil
		u.Must(json.Unmarshal(out, &findings))
		return slices.ContainsFunc(findings, func(f doctor.Finding) bool {
			return f.Check == check && f.Level == level && strings.Contains(f.Detail, detail) && (f.Fix != "" || level == doctor.OK || level == doctor.Note)
		})
	})
	return err
}

func TestInstallShowsTheChangeAndAsks(t *testing.T) {
	u := newUser(t)
	u.Write(".gemini/settings.json", []byte("{\n  \"key\": \"secret\",\n  \"hooks\": {}\n}\n"))
	out, complaint, err := u.Try("integration", "install", "gemini")
	if err == nil || !strings.Contains(out, "report --hook gemini") || strings.Contains(out, "secret") || !strings.Contains(complaint, "[y/N]") {
		t.Errorf("%v\n%s\n%s", err, out, complaint)
	}
	u.integrations("gemini", `["missing"]`)
	u.Refused("codex needs no integration", "integration", "install", "codex")
	u.Refused("unknown provider", "integration", "install", "clod")
}

func TestTheStatusLineGivesCostAndLimitsInEachHome(t *testing.T) {
	u := newUser(t)
	u.Configure("[providers.claude]\nhomes = ['~/work account']")
	u.Daemon()
	claude := u.StandIn(providertest.Options{})
	claude.Set(session.Done)
	u.Sees("claude-1:done")
	u.integrations("claude", `["missing","missing"]`)
	u.Run("integration", "install", "claude", "--yes")
	u.integrations("claude", `["never_heard","never_heard"]`)

	claude.Run(u.setting(".claude/settings.json", "statusLine.command"), fmt.Sprintf(`{"session_id":%q,"cost":{"total_cost_usd":1.25},
		"context_window":{"context_window_size":4000},"rate_limits":{"seven_day":{"used_percentage":41,"resets_at":1800000000}}}`,
		u.setting(fmt.Sprintf(".claude/sessions/%d.json", claude.PID), "sessionId")))
	u.Await("the cost", func(s deck.Status) bool { return s.Sessions[0].CostUSD != nil })
	for _, want := range []string{"DONE", "$1.25", "context 25% used", "7-day limit 41% used"} {
		if out := u.Run("status"); !strings.Contains(out, want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
	u.integrations("claude", `["working","never_heard"]`)

	u.Write("work account/settings.json", []byte("{}"))
	u.Must(u.diagnosis("integration", doctor.Warning, "work account/settings.json: missing: it was installed"))
	u.Run("integration", "uninstall", "claude", "--yes")
	u.integrations("claude", `["missing","missing"]`)
}

func TestAnAgentsOwnHomeIsLabelledAndHooked(t *testing.T) {
	needVariablesOfShells(t)
	u := newUser(t)
	u.Daemon()
	second := filepath.Join(u.Home, "second")
	u.pane("CODEBUDDY_CONFIG_DIR=" + second + " " + u.script("codebuddy", "cat"))
	if home := u.Sees("codebuddy-1:unknown").Sessions[0].Home; home != second {
		t.Errorf("home %q", home)
	}
	u.Run("integration", "install", "codebuddy", "--yes")
	if u.setting("second/settings.json", "hooks.Stop.0.hooks.0.command") == "" {
		t.Error("the second home has no hook")
	}
}

func TestHooksMakeACLIKnownOutsideTmux(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	u.Run("integration", "install", "codebuddy", "--yes")
	cli := u.Puppet(providertest.Options{Open: u.Bare}, "codebuddy")
	for _, step := range [][3]string{
		{"SessionStart", `"source":"startup"`, "idle"}, {"UserPromptSubmit", `"prompt":"hi"`, "running"},
		{"PermissionRequest", `"tool_name":"Bash"`, "needs_approval"}, {"PostToolUse", `"agent_id":"sub"`, "needs_approval"},
		{"PostToolUse", `"tool_name":"Bash"`, "running"}, {"Notification", `"message":"to use AskUserQuestion"`, "needs_input"},
		{"Stop", `"stop_hook_active":false`, "done"},
	} {
		cli.Run(u.setting(".codebuddy/settings.json", "hooks."+step[0]+".0.hooks.0.command"), fmt.Sprintf(`{"hook_event_name":%q,%s}`, step[0], step[1]))
		u.Sees("codebuddy-1:" + step[2])
	}
	u.integrations("codebuddy", `["working"]`)
}

func TestTheHooksOfAnUnprovenCLIGiveItsStatesAndComeOutAgain(t *testing.T) {
	for _, c := range []struct{ name, program, file, command, event, start, stop string }{
		{"droid", "droid", ".factory/settings.json", "0.hooks.0.command", "hook_event_name", "UserPromptSubmit", "Stop"},
		{"goose", "goose", ".agents/plugins/agentdeck/hooks/hooks.json", "0.hooks.0.command", "event", "UserPromptSubmit", "Stop"},
		{"cursor", "cursor-agent", ".cursor/hooks.json", "0.command", "hook_event_name", "beforeSubmitPrompt", "stop"},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			u.Daemon()
			u.Run("integration", "install", c.name, "--yes")
			cli := u.Puppet(providertest.Options{Open: u.Bare}, c.program)
			for _, step := range [][2]string{{c.start, "running"}, {c.stop, "done"}} {
				cli.Run(u.setting(c.file, "hooks."+step[0]+"."+c.command), fmt.Sprintf(`{%q:%q,"status":"completed"}`, c.event, step[0]))
				u.Sees(c.name + "-1:" + step[1])
			}
			u.Run("integration", "uninstall", c.name, "--yes")
			if left, _ := os.ReadFile(filepath.Join(u.Home, c.file)); strings.Trim(string(left), "{} \n") != "" {
				t.Errorf("uninstall left %s", left)
			}
		})
	}
}

func TestProvidersListsWhatIsInstalledAndWhatIsProved(t *testing.T) {
	u := newcomer(t)
	u.Write(".config/agentdeck/rules/robo.toml", []byte("name = 'robo'\ntested = '1.0'"))
	listed := gjson.Parse(u.Run("providers", "--json"))
	for query, want := range map[string]string{
		`#(name=="gemini").[installed,version,proved]`: `[true,"1.2.3",true]`,
		`#(name=="amp").[installed,built_in,proved]`:   `[false,true,false]`,
		`#(name=="robo").[built_in,proved]`:            `[false,false]`,
	} {
		if got := listed.Get(query).Raw; got != want {
			t.Errorf("%s is %s, want %s", query, got, want)
		}
	}
}

func TestAPluginIsHeardThroughItsStatusFile(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	u.Write(".pi/agent/extensions/agentdeck.ts", []byte("// mine"))
	u.Refused("AgentDeck did not write it", "integration", "install", "pi", "--yes")
	u.Must(os.Remove(filepath.Join(u.Home, ".pi/agent/extensions/agentdeck.ts")))
	u.Run("integration", "install", "pi", "--yes")
	u.integrations("pi", `["never_heard"]`)
	u.Write(fmt.Sprintf(".pi/agent/agentdeck/%d.json", u.Puppet(providertest.Options{}, "pi").PID), []byte("{}"))
	u.integrations("pi", `["working"]`)
}

func TestDoctorFailsOnlyForAFault(t *testing.T) {
	u := newUser(t)
	u.script("claude", "echo '0.0.1 (Claude Code)'")
	u.Must(u.diagnosis("cli", doctor.Note, "0.0.1 at "))
	if out, _, _ := u.Try("doctor"); strings.Count(out, "not installed, or not on PATH: ") != 1 || strings.Contains(out, "cli aider") {
		t.Errorf("want one line for all the CLIs that are not installed:\n%s", out)
	}
	u.Must(u.diagnosis("coordinator", doctor.Warning, "not running"))
	daemon := u.Daemon()
	u.Must(u.diagnosis("coordinator", doctor.OK, "running"))
	faulty := func(check, detail string) {
		t.Helper()
		if u.diagnosis(check, doctor.Fault, detail) == nil {
			t.Errorf("doctor found a fault in %s, and succeeded", check)
		}
	}
	u.Configure("colour = 1")
	faulty("config", "colour")
	u.Write(".config/agentdeck/rules/bad.toml", []byte("name = 'Bad Name'"))
	faulty("rules", "bad.toml")
	u.Must(daemon.Process.Signal(syscall.SIGSTOP))
	faulty("coordinator", "does not answer")
}

func TestALostSourceFallsBackAndDoctorSaysSo(t *testing.T) {
	statusFile := func(s *providertest.StandIn) string { return fmt.Sprintf(".claude/sessions/%d.json", s.PID) }
	for name, loss := range map[string]struct {
		cause func(*user, *providertest.StandIn)
		says  string
	}{
		"status file gone": {func(u *user, s *providertest.StandIn) {
			u.Must(os.Remove(filepath.Join(u.Home, statusFile(s))))
		}, "status file is gone"},
		"status file changed": {func(u *user, s *providertest.StandIn) {
			u.Write(statusFile(s), []byte(`{"process":{"phase":"idle"}}`))
		}, "in a new format"},
		"records changed": {func(u *user, s *providertest.StandIn) {
			u.Append(".claude/projects/stand-in/"+u.setting(statusFile(s), "sessionId")+".jsonl", []byte("<turn end/>\n"))
		}, "records were skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Daemon()
			claude := u.StandIn(providertest.Options{})
			claude.Set(session.Done)
			claude.Set(session.Running)
			u.Sees("claude-1:running")
			u.Must(u.diagnosis("session", doctor.OK, "running, by report"))
			follower := u.Spawn("status", "--json", "--follow")
			u.Wait("the first status", func() bool { return follower.Printed() != "" })
			loss.cause(u, claude)
			u.Must(u.diagnosis("session", doctor.Warning, loss.says))
			u.Sees("claude-1:running")
			if strings.Contains(follower.Printed(), `:"done"`) {
				t.Errorf("it showed done:\n%s", follower.Printed())
			}
		})
	}
}

func TestWithItsTitleOffASessionRestsOnItsScreen(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	gemini := u.Puppet(providertest.Options{}, "gemini")
	const working = " ⠋ Thinking… (esc to cancel, 2s)\n──────────"
	gemini.Show("✦  Working… (shop)", working)
	u.Await("the title", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Source == session.OSC })
	gemini.Show("laptop", working)
	u.Must(u.diagnosis("session", doctor.Warning, "title is off"))
	u.Must(u.diagnosis("session", doctor.Warning, "its state comes only from: screen"))
	u.Sees("gemini-1:running")
	gemini.Show("laptop", "a new look")
	u.Sees("gemini-1:unknown")
}

func TestTheWalkThroughInTheDocsWorks(t *testing.T) {
	u := newUser(t)
	page, err := os.ReadFile("../docs/rules.md")
	u.Must(err)
	u.Daemon()
	pane := u.pane(u.script("robo", `while printf 'robo> ' && read x; do
echo Thinking...; read x; printf 'Run it? [y/n] '; read x; sh -c 'agentdeck report done'; done`))
	var rules []byte
	walkThrough := strings.Split(string(page), "\n## ")[1]
	for i, block := range strings.Split(walkThrough, "```toml")[1:] {
		step, _, _ := strings.Cut(block, "```")
		rules = append(rules, step...)
		u.Write(".config/agentdeck/rules/robo.toml", rules)
		u.Sees([]string{"robo-1:unknown", "robo-1:idle"}[i])
	}
	for _, state := range []string{"running", "needs_approval", "done", "running"} {
		u.Tmux("send-keys", "-t", pane, "Enter")
		u.Sees("robo-1:" + state)
	}
}
