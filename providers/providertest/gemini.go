package providertest

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/proc"
	"agentdeck/providers/providertest/mockmodel"
)

// Gemini drives Gemini CLI.
func Gemini() *CLI {
	const dialog = `Allow execution`
	shell := func(command string) mockmodel.Call { return call("run_shell_command", `{"command":%s}`, command) }
	return &CLI{
		Name:          "gemini",
		Provider:      "gemini",
		Package:       "@google/gemini-cli@0.72.0",
		Configure:     configureGemini,
		Ready:         `Type your message|for NORMAL mode`,
		Dialog:        dialog,
		pasteGuard:    400 * time.Millisecond,
		Load:          awaitGeminiChat,
		EndWorker:     killWorker,
		FailsOnHangup: true,
		Activity:      "run_shell_command",
		Untold:        []mockmodel.Failure{mockmodel.Dropped, mockmodel.TooLong},
		UntoldInTasks: true,
		Endless:       []mockmodel.Failure{mockmodel.RateLimited, mockmodel.Overloaded},
		Tools: mockmodel.Tools{
			Run:     shell,
			Guarded: shell,
			Create: func(path, content string) mockmodel.Call {
				return call("write_file", `{"file_path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("replace", `{"file_path":%s,"instruction":"Mock edit","old_string":%s,"new_string":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call {
				return call("ask_user", `{"questions":[{"type":"choice","header":"Colour","question":%s,
					"options":[{"label":"Red","description":"first"},{"label":"Blue","description":"second"}]}]}`, question)
			},
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("invoke_agent", `{"agent_name":"generalist","prompt":%s}`, prompt)}
			},
		},
		Approve:   press(dialog, "Enter"),
		Deny:      press(dialog, "Escape"),
		Answer:    press(`Enter to select`, "Enter"),
		Interrupt: press(`esc to cancel`, "Escape"),
		Clear:     enter("/clear"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{ResumeArgs: []string{"--resume", "latest"}, Files: []string{
			".gemini/projects.json",
			".gemini/tmp/*/logs.json",
			".gemini/tmp/*/chats/*/*.jsonl",
			".gemini/tmp/*/chats/*.jsonl",
		}},
	}
}

func configureGemini(r *Rig, o Options) (env, args []string) {
	attempts := 10 // its default
	if o.FewRetries {
		attempts = 3
	}
	if !r.exists(".gemini/settings.json") {
		r.Write(".gemini/settings.json", mockmodel.JSON(`{"security":{"auth":{"selectedType":"gemini-api-key"}},
			"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false,"maxAttempts":%s},
			"privacy":{"usageStatisticsEnabled":false},"telemetry":{"enabled":false}}`, attempts))
		r.Write(".gemini/policies/rig.toml", []byte(`rule = [
  {toolName = "run_shell_command", commandPrefix = "cat", decision = "allow", priority = 100},
  {toolName = ["write_file", "replace"], decision = "allow", priority = 100},
]
`))
		// Trust in the home folder covers all below it.
		r.Write(".gemini/trustedFolders.json", mockmodel.JSON(`{%s:"TRUST_FOLDER"}`, r.Home))
	}
	if o.Resume {
		args = Gemini().Evidence.ResumeArgs
	}
	return []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + r.Model.URL}, args
}

// awaitGeminiChat waits until the agent has opened or resumed its chat, and takes keys.
func awaitGeminiChat(a *Agent) {
	process, err := proc.Stat(a.PID)
	a.rig.Must(err)
	a.rig.Wait("Gemini's chat", func() bool {
		chats, _ := filepath.Glob(filepath.Join(a.rig.Home, ".gemini/tmp/*/chats/*.jsonl")) // the pattern is valid
		return slices.ContainsFunc(chats, func(path string) bool {
			data, _ := os.ReadFile(path) // it may have been deleted
			data = bytes.TrimSpace(data)
			return gjson.GetBytes(data[bytes.LastIndexByte(data, '\n')+1:], "$set.lastUpdated").Time().After(process.Started)
		})
	})
	// It drops what is typed while it resumes, so keys must be seen to arrive, and to stay.
	a.rig.Wait("Gemini to take keys", func() bool {
		a.Keys("C-u", "z", "q")
		time.Sleep(time.Second)
		return strings.Contains(a.Screen(), "> zq")
	})
	a.Keys("C-u")
	a.WaitFor(a.CLI.Ready)
}

func killWorker(a *Agent) {
	for _, pid := range proc.Children(a.PID) {
		worker, err := os.FindProcess(pid)
		a.rig.Must(err)
		a.rig.Must(worker.Kill())
	}
}
