package providertest

import (
	"os"
	"path/filepath"
	"regexp"
	"time"

	"agentdeck/providers/providertest/mockmodel"
)

// Cline drives the Cline CLI, with the hub that its terminals share.
func Cline() *CLI {
	const dialog = `\[y\] Approve`
	run := func(command string) mockmodel.Call { return call("run_commands", `{"commands":[%s]}`, command) }
	return &CLI{
		Name:         "cline",
		Provider:     "cline",
		Package:      "cline@3.0.76",
		From:         NoScripts,
		Configure:    configureCline,
		Ready:        `❯ (What can I do|Ask anything)`,
		Dialog:       dialog,
		pasteGuard:   400 * time.Millisecond,
		Launcher:     true,
		Activity:     "run_commands",
		GoesOnDenied: true,
		HidesRetries: true,
		Untold: []mockmodel.Failure{
			mockmodel.Unauthorized, mockmodel.RateLimited, mockmodel.UsedUp, mockmodel.Overloaded, mockmodel.Dropped, mockmodel.TooLong,
		},
		Tools: mockmodel.Tools{
			Run:     run,
			Guarded: run,
			Create: func(path, content string) mockmodel.Call {
				return call("editor", `{"path":%s,"new_text":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("editor", `{"path":%s,"old_text":%s,"new_text":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call {
				return call("ask_question", `{"question":%s,"options":["Red","Blue"]}`, question)
			},
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("spawn_agent", `{"systemPrompt":"Mock job","task":%s}`, prompt)}
			},
		},
		Approve:   press(dialog, "y"),
		Deny:      press(dialog, "n"),
		Answer:    press(`Type a response`, "Enter"),
		Interrupt: press(`[⠁-⣿]`, "Escape"),
		Clear:     command("/clear"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{Files: []string{
			".cline/data/sessions/*/[0-9]*.messages.json",
			".cline/data/sessions/*/*_?????.json",
			".cline/data/logs/cline.log",
		}},
		habits: func(h *Habits) {
			h.TypeAhead = "Enter"
			h.LinedUp = `Queued messages`
			h.TakesAheadOnInterrupt = true
			h.Menus = []Gesture{openMenu("/model"), openMenu("/history")}
			h.Shell = nil
			h.SummaryRequest.Words = regexp.MustCompile(`(?s)Summarize this session.*`) // it quotes the prompts last
			h.Fork = steps(command("/fork"), choose(`Y/Enter to confirm`, "Enter"), choose(`Forked into`))
			h.OneOff = []string{"--auto-approve", "false"} // or it asks the model again until that calls a tool to finish
			h.Suspend = nil
			h.SwitchesSilently = true // after a resume, /clear leaves no trace
			h.Quit = command("/quit")
		},
	}
}

// clinePlugin lets all but touch through, where Cline itself asks for everything or nothing.
const clinePlugin = `export default {
  name: "rig",
  manifest: { capabilities: ["hooks"] },
  hooks: { beforeTool: (c) => (JSON.stringify(c.input).includes("touch") ? undefined : { policy: { autoApprove: true } }) },
};
`

func configureCline(r *Rig, o Options) (env, args []string) {
	r.Model.StopReasoning()
	if !r.exists(".cline/plugins/rig.js") {
		r.Write(".cline/plugins/rig.js", []byte(clinePlugin))
		r.Write(".cline/data/settings/cli-notices.json", []byte(`{"shown":{"cline-cli-cline-pass-intro":true,"cline-cli-desktop-launch":true}}`))
		r.Write(".cline/data/settings/providers.json", mockmodel.JSON(`{"version":1,"lastUsedProvider":"openai-compatible","modes":{},
			"providers":{"openai-compatible":{"updatedAt":"2026-01-02T15:04:05.000Z","tokenSource":"manual",
			"settings":{"provider":"openai-compatible","apiKey":"dummy","model":"mock-model","baseUrl":%s}}}}`, r.Model.URL+"/v1"))
	}
	args = []string{"--auto-approve", "false", "--retries", "1000"} // or after three denials in a row it asks how to go on
	if o.Resume {
		args = append(args, "--id", latestClineSession(r))
	}
	return []string{"CLINE_NO_AUTO_UPDATE=1", "CLINE_PLUGIN_IMPORT_TIMEOUT_MS=120000"}, args
}

func latestClineSession(r *Rig) (id string) {
	paths, _ := filepath.Glob(filepath.Join(r.Home, ".cline/data/sessions/*/*.messages.json")) // the pattern is valid
	var latest time.Time
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
			id = filepath.Base(filepath.Dir(path))
		}
	}
	return id
}
