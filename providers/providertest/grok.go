package providertest

import (
	"fmt"
	"regexp"

	"agentdeck/providers/providertest/mockmodel"
)

// Grok drives Grok Build.
func Grok() *CLI {
	const dialog = `No, reject`
	run := func(command string) mockmodel.Call {
		return call("run_terminal_command", `{"command":%s,"description":"Mock command"}`, command)
	}
	return &CLI{
		Name:               "grok",
		Provider:           "grok",
		Package:            "@xai-official/grok@1.0.41",
		Configure:          configureGrok,
		Ready:              `│ ❯.*\n.*╰─`,
		Dialog:             dialog,
		Activity:           "run_terminal_command",
		FailsOnHangup:      true,
		NamesConversations: true,
		Untold:             []mockmodel.Failure{mockmodel.Overloaded},
		AnsweredBlue:       `=\"Blue\"`,
		Tools: mockmodel.Tools{
			Run:     run,
			Guarded: run,
			Create: func(path, content string) mockmodel.Call {
				return call("write", `{"file_path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("search_replace", `{"file_path":%s,"old_string":%s,"new_string":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call { return call("ask_user_question", colourQuestion, question) },
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("spawn_subagent", `{"description":"Mock job","prompt":%s}`, prompt)}
			},
		},
		Approve:   pickNumber(`Yes, proceed`),
		Deny:      pickNumber(dialog),
		DenyKey:   "C-c",
		Answer:    press(`Type your answer`, "Enter"),
		Interrupt: press(`\[stop\]`, "C-c"),
		Clear:     enter("/new"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{Files: []string{
			".grok/sessions/*/*/summary.json",
			".grok/sessions/*/*/updates.jsonl",
			".grok/sessions/*/*/usage.json",
			".grok/sessions/*/*/events.jsonl",
			".grok/active_sessions.json",
		}},
		habits: func(h *Habits) {
			h.TypeAhead = "Enter"
			h.LinedUp = `#1 `
			h.TakesAheadOnInterrupt = true
			h.Clear = command("/new")
			h.Fork = command("/fork")
			h.Suspend = nil
		},
		careless: func(r *Rig) []string {
			r.Write(".grok/config.toml", fmt.Appendf(nil, grokConfig+"[ui]\npermission_mode = 'always-approve'\n", 1, r.Model.URL))
			return nil
		},
		naming: []NamingCommand{
			{Name: "/fork", Do: slash("/fork", `(?i)fork`)},
			{Name: "/rename NAME", Do: slash("/rename mine", `mine ─╮`), Title: LastName},
		},
	}
}

// colourQuestion has the arguments of a tool that several CLIs have for questions.
const colourQuestion = `{"questions":[{"question":%s,"header":"Colour",
	"options":[{"label":"Red","description":"first"},{"label":"Blue","description":"second"}]}]}`

// pickNumber returns the gesture of pressing the number of a dialog's option.
func pickNumber(label string) Gesture {
	option := regexp.MustCompile(`(\d) \(.\) ` + label)
	return func(a *Agent) {
		var found []string
		a.Await(label, func() bool {
			found = option.FindStringSubmatch(a.Screen())
			return found != nil
		})
		a.Keys(found[1])
	}
}

// grokConfig turns off what asks the model with the agent's own tools, which the mock would take for the agent.
const grokConfig = `[models]
default = "mock"
max_retries = %d

[model.mock]
model = "mock-model"
base_url = "%s/v1"
api_key = "dummy"

[features]
turn_summary = false
session_recap = false
title_refresh = false

[toolset.bash]
auto_background_on_timeout = false
`

// grokRules have it ask for touch, which by default it runs unasked, and not for a subagent or an edit.
const grokRules = `
[permission]
allow = ["*"]
ask = ["Bash(touch *)"]
`

func configureGrok(r *Rig, o Options) (env, args []string) {
	retries := 15 // its default
	if o.FewRetries {
		retries = 2
	}
	if !r.exists(".grok/config.toml") {
		r.Write(".grok/config.toml", fmt.Appendf(nil, grokConfig+grokRules, retries, r.Model.URL))
	}
	if o.Resume {
		args = []string{"--continue"}
	}
	// By default an Enter at its first approval would end all asking.
	return []string{"GROK_DISABLE_AUTOUPDATER=1", "GROK_DEFAULT_SELECTED_PERMISSION=allow_once"}, args
}
