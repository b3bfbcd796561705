package providertest

import "agentdeck/providers/providertest/mockmodel"

// Copilot drives GitHub Copilot CLI, in its offline mode with a provider of one's own.
func Copilot() *CLI {
	bash := func(command string) mockmodel.Call {
		return call("bash", `{"command":%s,"description":"Mock command","initial_wait":600}`, command)
	}
	return &CLI{
		Name:      "copilot",
		Provider:  "copilot",
		Package:   "@github/copilot@1.0.102",
		Configure: configureCopilot,
		Ready:     `(?m)(^|\|)[❯┃][\s\S]* · / c`,
		Dialog:    `❯ 1\. Yes`,
		Launcher:  true,
		Activity:  "bash",
		Untold:    []mockmodel.Failure{mockmodel.Dropped, mockmodel.TooLong},
		Tools: mockmodel.Tools{
			Run:     bash,
			Guarded: bash,
			Create: func(path, content string) mockmodel.Call {
				return call("create", `{"path":%s,"file_text":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("edit", `{"path":%s,"old_str":%s,"new_str":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call {
				return call("ask_user", `{"message":%s,"requestedSchema":{"properties":{"colour":{"type":"string","enum":["Red","Blue"]}}}}`, question)
			},
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("task", `{"description":"Mock job","name":"child","agent_type":"general-purpose",
					"mode":"background","prompt":%s}`, prompt)}
			},
		},
		Approve:   press(`❯ 1\. Yes`, "Enter"),
		Deny:      press(`❯ 1\. Yes`, "Escape"),
		Answer:    press(`enter accept`, "Enter"),
		Interrupt: press(`esc interrupt`, "C-c"),
		Clear:     enter("/clear"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{Files: []string{
			".copilot/logs/process-*.log",
			".copilot/session-state/*/inuse.*.lock",
			".copilot/session-state/*/workspace.yaml",
			".copilot/session-state/*/events.jsonl",
			".copilot/open-sessions-state.json",
		}},
	}
}

func configureCopilot(r *Rig, o Options) (env, args []string) {
	if !r.exists(".copilot/config.json") {
		// Trust in the home folder covers all below it.
		r.Write(".copilot/config.json", mockmodel.JSON(`{"trustedFolders":[%s]}`, r.Home))
	}
	args = []string{"--allow-all-paths", "--allow-tool=write", "--allow-tool=shell(cat)"}
	if o.Conversation != "" {
		args = append(args, "--resume="+o.Conversation)
	} else if o.Resume {
		args = append(args, "--continue")
	}
	return []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=mock-model",
		"COPILOT_PROVIDER_BASE_URL=" + r.Model.URL + "/v1", "COPILOT_PROVIDER_API_KEY=dummy",
	}, args
}
