package providertest

import (
	"os"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest/mockmodel"
)

// Qwen drives Qwen Code.
func Qwen() *CLI {
	const dialog = `Allow execution`
	shell := func(command string) mockmodel.Call { return call("run_shell_command", `{"command":%s}`, command) }
	return &CLI{
		Name:          "qwen",
		Provider:      "qwen",
		Package:       "@qwen-code/qwen-code@0.24.4",
		Configure:     configureQwen,
		Ready:         `─\n.*[>*] .*\n.*─\n.*  \S`,
		Dialog:        dialog,
		Load:          awaitQwenKeys,
		EndWorker:     killDescendants,
		pasteGuard:    600 * time.Millisecond,
		FailsOnHangup: true,
		Activity:      "run_shell_command",
		Untold:        []mockmodel.Failure{mockmodel.TooLong},
		Tools: mockmodel.Tools{
			Run:     shell,
			Guarded: shell,
			Create: func(path, content string) mockmodel.Call {
				return call("write_file", `{"file_path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("edit", `{"file_path":%s,"old_string":%s,"new_string":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call {
				return call("ask_user_question", `{"questions":[{"header":"Colour","question":%s,
					"options":[{"label":"Red","description":"first"},{"label":"Blue","description":"second"}]}]}`, question)
			},
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("agent", `{"description":"Mock job","subagent_type":"general-purpose","prompt":%s}`, prompt)}
			},
		},
		Approve:        press(dialog, "Enter"),
		Deny:           press(dialog, "Escape"),
		Answer:         press(`Enter: Select`, "Enter"),
		Interrupt:      steps(press(`esc to cancel`, "Escape"), emptyQwenBox),
		TakeBackPrompt: emptyQwenBox,
		Clear:          command("/clear"),
		Except:         map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{OfWorker: true, Files: []string{
			".qwen/projects/*/chats/*.runtime.json",
			".qwen/projects/*/chats/*.jsonl",
			".qwen/sessions/*.json",
		}},
		habits: func(h *Habits) {
			h.TypeAhead = "C-q"
			h.LinedUp = `⏳ \d`
			h.AfterShell = leaveGeminiShell
			h.Compact = nil
			h.Quit = command("/quit")
			h.Suspend = nil
		},
		careless: func(r *Rig) []string {
			r.Write(".qwen/settings.json", qwenSettings("yolo", false))
			return nil
		},
		naming: []NamingCommand{ // this version refuses every /branch, taking that command for a turn in progress
			{Name: "/rename NAME", Do: slash("/rename mine", `renamed to "?mine`), Title: LastName},
		},
	}
}

// qwenSettings turns off its memory, whose requests the mock would take for the agent's.
func qwenSettings(approval string, fewRetries bool) []byte {
	retries := 3 // its default, within each of seven attempts
	if fewRetries {
		retries = 0
	}
	return mockmodel.JSON(`{"model":{"generationConfig":{"maxRetries":%s}},
		"security":{"auth":{"selectedType":"openai"}},"general":{"enableAutoUpdate":false},
		"memory":{"enableManagedAutoMemory":false},"privacy":{"usageStatisticsEnabled":false},"tools":{"approvalMode":%s,"useRipgrep":false},
		"permissions":{"allow":["Bash(cat *)","Edit","Write","Agent"]}}`, retries, approval)
}

func configureQwen(r *Rig, o Options) (env, args []string) {
	if !r.exists(".qwen/settings.json") {
		r.Write(".qwen/settings.json", qwenSettings("default", o.FewRetries))
	}
	if o.Resume {
		args = []string{"--continue"}
	}
	return []string{"OPENAI_BASE_URL=" + r.Model.URL + "/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=mock-model"}, args
}

// awaitQwenKeys waits until it has finished starting, which it says near its input box.
func awaitQwenKeys(a *Agent) {
	a.Await("Qwen Code to start", func() bool { return !a.shows(`Initializing`) })
	a.WaitForRest()
}

// emptyQwenBox removes an interrupted prompt, which comes back into the input box.
func emptyQwenBox(a *Agent) {
	a.WaitFor(`Request cancelled|(?m)^> [A-Z]+ ` + mockmodel.Marker)
	a.Await("the turn to stop", func() bool { return !a.shows(`esc to cancel`) })
	a.Await("the input box to stay empty", func() bool {
		if a.shows(`-- NORMAL --`) { // vim keys leave no Ctrl-U
			a.Keys("C-c")
			a.WaitFor(`again to exit`)
			a.WaitFor(`-- NORMAL --`)
		}
		a.Keys("C-e", "C-u")
		time.Sleep(time.Second)
		return !a.shows(`(?m)^> [A-Z]+ ` + mockmodel.Marker)
	})
}

// killDescendants kills all that is below the agent.
func killDescendants(a *Agent) {
	tree := proc.Trees(session.Key{PID: a.PID, Start: a.Start()})
	for _, key := range slices.Backward(tree[1:]) {
		worker, err := os.FindProcess(key.PID)
		a.rig.Must(err)
		_ = worker.Kill() // it may have ended with its child
	}
}
