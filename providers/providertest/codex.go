package providertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/providers/providertest/mockmodel"
)

// Codex drives Codex as it runs by default: all sessions in one shared daemon.
func Codex() *CLI {
	cli := codex("codex")
	cli.Outlives = !olderCodex()
	cli.Evidence.Socket = ".codex/app-server-control/app-server-control.sock"
	cli.Evidence.Greet = greetCodex
	cli.Evidence.QueryAll = queryCodex
	cli.Evidence.Subject = "params.threadId,params.thread.id"
	return cli
}

// codexEmbedded drives Codex with each session in its own process.
func codexEmbedded() *CLI { return codex("codex-embedded", "--no-daemon") }

func codex(name string, flags ...string) *CLI {
	const dialog = `Would you like to run`
	model := "gpt-6.2-sol"
	if olderCodex() {
		model = "gpt-5.5"
		flags = nil
	}
	cli := &CLI{
		Name:     name,
		Provider: "codex",
		Package:  "@openai/codex@0.177.3",
		Configure: func(r *Rig, o Options) (env, args []string) {
			configureCodex(r, o.Dir, model)
			if o.Resume {
				args = []string{"resume", "--last"}
			}
			return []string{"MOCK_API_KEY=dummy"}, append(args, flags...)
		},
		Ready:       `(?is)›.*gpt-\S+ .*·`,
		Dialog:      dialog,
		Activity:    "exec_command",
		Tools:       codexTools(),
		Approve:     press(dialog, "y"),
		Deny:        press(dialog, "Escape"),
		BeforeAsk:   press(`›`, "BTab"),
		Answer:      press(`Question 1/1`, "Enter"),
		AfterAsk:    press(`›`, "BTab"),
		AnswerLater: enter("Red"),
		Interrupt:   press(`esc to interrupt`, "Escape"),
		Clear:       enter("/clear"),

		NamesConversations: true,
		TellsWindows:       true,
		Untold:             []mockmodel.Failure{mockmodel.Dropped},

		Evidence: Evidence{Files: []string{
			".codex/sessions/*/*/*/*.jsonl",
			".codex/session_index.jsonl",
			".codex/thread-writer-locks/*.lock",
			".codex/app-server-daemon/daemon.pid",
		}},
	}
	if olderCodex() {
		adaptToOlderCodex(cli)
	}
	return cli
}

func configureCodex(r *Rig, dir, model string) {
	if !r.exists(".codex/config.toml") {
		linkCodexDaemon(r)
		r.Write(".codex/app-server-daemon/settings.json", []byte(`{"updater":{"autoUpdateEnabled":false}}`))
		r.Write(".codex/config.toml", fmt.Appendf(nil, `model = %q
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
`, model, r.Model.URL))
	}
	config, err := os.ReadFile(filepath.Join(r.Home, ".codex/config.toml"))
	r.Must(err)
	if project := fmt.Sprintf("[projects.%q]", dir); !strings.Contains(string(config), project) {
		r.Append(".codex/config.toml", []byte("\n"+project+"\ntrust_level = \"trusted\"\n"))
	}
}

// linkCodexDaemon passes the installed package off as the daemon's own, which saves copying 400 MB.
func linkCodexDaemon(r *Rig) {
	const packages = ".codex/packages/app-server-daemon"
	found, _ := filepath.Glob(filepath.Join(Tools(), "lib/node_modules/@openai/codex/node_modules/@openai/*/vendor/*"))
	if len(found) == 1 {
		r.Write(packages+"/install.lock", nil)
		r.Must(os.Symlink(found[0], filepath.Join(r.Home, packages, "current")))
	}
}

// codexTools uses code mode, where one tool runs JavaScript that calls the others.
func codexTools() mockmodel.Tools {
	script := func(tool, args string, values ...any) mockmodel.Call {
		return call("exec", `%s`, fmt.Sprintf("// @exec: {\"yield_time_ms\": 300000}\ntext(await tools.%s(%s));", tool, mockmodel.JSON(args, values...)))
	}
	return codexToolsWith(script)
}

// codexToolsWith returns the tools, given how to call those for commands and edits.
func codexToolsWith(script func(tool, args string, values ...any) mockmodel.Call) mockmodel.Tools {
	patch := func(body string) mockmodel.Call {
		return script("apply_patch", `%s`, "*** Begin Patch\n"+body+"*** End Patch\n")
	}
	return mockmodel.Tools{
		Run: func(command string) mockmodel.Call {
			return script("exec_command", `{"cmd":%s,"yield_time_ms":300000}`, command)
		},
		Guarded: func(command string) mockmodel.Call {
			return script("exec_command", `{"cmd":%s,"yield_time_ms":300000,"justification":"mock","sandbox_permissions":"require_escalated"}`, command)
		},
		Create: func(path, content string) mockmodel.Call {
			return patch("*** Add File: " + path + "\n" + prefixLines("+", content))
		},
		Replace: func(path, old, with string) mockmodel.Call {
			return patch("*** Update File: " + path + "\n@@\n" + prefixLines("-", old) + prefixLines("+", with))
		},
		Ask: func(question string) mockmodel.Call {
			return call("request_user_input", `{"questions":[{"id":"colour","header":"Colour","question":%s,
				"options":[{"label":"Red","description":"first"},{"label":"Blue","description":"second"}]}]}`, question)
		},
		AskLater: func(question string) mockmodel.Call {
			return call("request_user_input_async", `{"questions":[{"title":%s,"options":["Red","Blue"]}]}`, question)
		},
		Subagent: func(prompt string) []mockmodel.Call {
			spawn := call("spawn_agent", `{"task_name":"job","fork_turns":"none","message":%s}`, prompt)
			spawn.Namespace = "collaboration"
			return []mockmodel.Call{spawn}
		},
	}
}

func codexReachGoal() mockmodel.Call {
	if olderCodex() {
		return call("update_goal", `{"status":"complete"}`)
	}
	return call("exec", `%s`, `text(await tools.goals__update_goal({"status":"complete"}));`)
}

func prefixLines(prefix, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(prefix + line)
	}
	return b.String()
}

func greetCodex(call Caller) {
	call("initialize", []byte(`{"clientInfo":{"name":"recorder","version":"1"},"capabilities":{"experimentalApi":true}}`))
	call("initialized", nil)
}

func queryCodex(call Caller) {
	for _, id := range gjson.GetBytes(call("thread/loaded/list", []byte(`{}`)), "data").Array() {
		call("thread/read", mockmodel.JSON(`{"threadId":%s}`, id.Str))
		call("mcpServerStatus/list", mockmodel.JSON(`{"threadId":%s,"serverName":"codex_tui","detail":"toolsAndAuthOnly"}`, id.Str))
	}
}
