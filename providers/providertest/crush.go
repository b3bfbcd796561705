package providertest

import (
	"strings"
	"time"

	"agentdeck/providers/providertest/mockmodel"
)

// Crush drives Charm's Crush.
func Crush() *CLI {
	const (
		dialog = `Allow for Session`
		ready  = `> Ready|Yolo mode!|> Gi=31` // Vim prints its query about graphics over the placeholder
	)
	bash := func(command string) mockmodel.Call {
		return call("bash", `{"command":%s,"description":"Mock command"}`, command)
	}
	cli := &CLI{
		Name:               "crush",
		Provider:           "crush",
		Package:            "crush@0.46.1",
		From:               CondaForge,
		Configure:          configureCrush,
		Ready:              ready,
		Reopen:             steps(choose(ready, "C-s"), choose(`Sessions ╱`, "Enter"), choose(`Mock reply`)),
		Dialog:             dialog,
		Activity:           "bash",
		Uncounted:          true,
		HidesRetries:       true,
		NamesConversations: true,
		RefusesSafe:        true,
		Untold:             []mockmodel.Failure{mockmodel.Overloaded, mockmodel.Dropped, mockmodel.TooLong},
		Tools: mockmodel.Tools{
			Run:     func(command string) mockmodel.Call { return bash("nice " + command) }, // it asks before cat, and not before nice
			Guarded: bash,
			Create: func(path, content string) mockmodel.Call {
				return call("write", `{"file_path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("edit", `{"file_path":%s,"old_string":%s,"new_string":%s}`, path, old, with)
			},
			Subagent: func(prompt string) []mockmodel.Call { return []mockmodel.Call{call("agent", `{"prompt":%s}`, prompt)} },
		},
		Approve:   press(dialog, "Enter"),
		Deny:      press(dialog, "Escape"),
		Interrupt: interruptCrush,
		Except: map[string]string{
			"question":      "it has no tool for questions",
			"open-question": "it has no tool for questions",
			"clear":         "it records nothing of a new conversation until the first prompt",
		},
		Evidence: Evidence{WholeSeconds: true, Files: []string{"shop/.crush/crush.db"}},
		habits: func(h *Habits) {
			h.TypeAhead = "Enter"
			h.LinedUp = `> (Working|Thinking|Processing|Brr|Prr)` // it shows its queue only after the next event
			h.Menus = []Gesture{choose(ready, "C-l"), choose(ready, "C-s")}
			h.OneOff = []string{"run"}
			h.Shell = nil
			h.SuspendsOnlyAtRest = true
			h.Compact = steps(choose(ready, "C-p"), choose(`Type to filter`, "s", "u", "m", "m", "Enter"))
			h.Clear = choose(ready, "C-n")
			h.Quit = steps(choose(ready, "C-c"), choose(`want to quit`, "y"))
			h.SwitchesSilently = true
		},
	}
	cli.Unasked = func(path string) mockmodel.Call { return bash("nice touch " + path) }
	cli.careful = []func(*Rig){func(r *Rig) {
		r.Write("shop/crush.json", []byte(`{"options":{"disabled_tools":["bash"]}}`))
		cli.Tools.Guarded = func(touch string) mockmodel.Call { // with no shell, an edit that is not allowed by name must do
			return call("multiedit", `{"file_path":%s,"edits":[{"old_string":"","new_string":"x"}]}`, strings.TrimPrefix(touch, "touch "))
		}
	}}
	return cli
}

// interruptCrush presses Escape to drop what is typed ahead, if anything is, and then twice to end the turn.
func interruptCrush(a *Agent) {
	a.Await("Crush to ask for a second Escape", func() bool {
		if a.shows(`press again`) {
			return true
		}
		a.Keys("Escape")
		time.Sleep(stillFor)
		return a.shows(`press again`)
	})
	a.Keys("Escape")
}

func configureCrush(r *Rig, _ Options) (env, args []string) {
	if !r.exists(".config/crush/crush.json") {
		r.Write(".config/crush/crush.json", mockmodel.JSON(`{"providers":{"mock":{"type":"openai-compat","base_url":%s,"api_key":"dummy",
			"models":[{"id":"mock-model","name":"Mock","context_window":200000,"default_max_tokens":4000,"cost_per_1m_in":1,"cost_per_1m_out":2}]}},
			"permissions":{"allowed_tools":["write","edit"]},
			"options":{"disable_provider_auto_update":true,"disable_metrics":true}}`, r.Model.URL+"/v1"))
		r.Write("shop/.crush/init", nil) // or a folder with files in it gets an offer to describe them
	}
	return nil, nil
}
