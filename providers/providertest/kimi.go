package providertest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"agentdeck/providers/providertest/mockmodel"
)

const kimiSettings = ".kimi-code/config.toml"

// kimiHook takes 2 s over a prompt if the file "delay" is there.
const kimiHook = `[[hooks]]
event = "UserPromptSubmit"
command = "if rm ~/delay 2>/dev/null; then sleep 2; fi"
`

// Kimi drives Kimi Code.
func Kimi() *CLI {
	const dialog = `1\. Approve once`
	bash := func(command string) mockmodel.Call { return call("Bash", `{"command":%s,"timeout":300}`, command) }
	cli := &CLI{
		Name:           "kimi",
		Provider:       "kimi",
		Package:        "@moonshot-ai/kimi-code@2.1.0",
		From:           NoScripts,
		Configure:      configureKimi,
		Ready:          `│ > [\s\S]*(mock-model|main │)[\s\S]*context: `, // a status line takes the place of the model
		Dialog:         dialog,
		Activity:       "Bash",
		BlindWrite:     true,
		GoesOnDenied:   true,
		RefusesSafe:    true,
		Untold:         []mockmodel.Failure{mockmodel.TooLong},
		ReviewsAnswers: true,
		Tools: mockmodel.Tools{
			Run:     bash,
			Guarded: func(command string) mockmodel.Call { return bash("rm -rf nothing && " + command) },
			Create: func(path, content string) mockmodel.Call {
				return call("Write", `{"path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("Edit", `{"path":%s,"old_string":%s,"new_string":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call { return call("AskUserQuestion", colourQuestion, question) },
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("Agent", `{"description":"Mock job","prompt":%s}`, prompt)}
			},
		},
		Approve:   press(dialog, "Enter"),
		Deny:      press(dialog, "Escape"),
		Answer:    steps(press(`\[3\] Other`, "Enter"), press(`Ready to submit`, "Enter")),
		Interrupt: press(`[🌑-🌘]|Working…`, "Escape"),
		Clear:     enter("/new"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{Files: []string{
			".kimi-code/sessions/*/*/state.json",
			".kimi-code/sessions/*/*/agents/*/wire.jsonl",
		}},
		habits: func(h *Habits) {
			h.TypeAhead = "Enter"
			h.LinedUp = `to steer`
			h.TakesAheadOnInterrupt = true
			h.DelayPrompt = func(a *Agent) { a.rig.Write("delay", nil) }
			h.CountsSummary = true
			h.Clear = steps(command("/new"), choose(`context: 0% \(0/`)) // until then, a prompt goes to the old conversation
			h.Rewind = steps(command("/undo"), choose(`Select messages to undo`, "Enter"))
			h.Suspend = nil
			h.SwitchesSilently = true // only a resume is silent
		},
		careful: []func(*Rig){
			func(r *Rig) { r.Write(kimiSettings, nil) },
			func(r *Rig) { r.Write(kimiSettings, []byte(`tools.disabled = ["Write", "Edit"]`)) },
		},
		naming: []NamingCommand{
			{Name: "/fork", Do: slash("/fork", `Session forked`)},
			{Name: "/title NAME", Do: slash("/title mine", `title set to`), Title: LastName},
		},
	}
	cli.Unasked = func(path string) mockmodel.Call { return cli.Tools.Create(path, "") }
	cli.careless = func(r *Rig) []string {
		cli.Tools.Guarded = bash // SAFE must ask before any command
		r.Write("shop/.git/HEAD", nil)
		r.Write(kimiSettings, []byte("default_permission_mode = 'yolo'\n"))
		return nil
	}
	return cli
}

func configureKimi(r *Rig, o Options) (env, args []string) {
	if !r.exists(kimiSettings) {
		r.Write(kimiSettings, []byte(kimiHook))
	}
	dir := cmp.Or(o.Dir, r.Dir)
	sum := sha256.Sum256([]byte(dir))
	r.Write(fmt.Sprintf(".kimi-code/workspace-trust/wd_%s_%x", filepath.Base(dir), sum[:6]), mockmodel.JSON(`{"root":%s,"trustedAt":1}`, dir))
	env = []string{
		"KIMI_MODEL_NAME=mock-model", "KIMI_MODEL_API_KEY=dummy", "KIMI_MODEL_PROVIDER_TYPE=openai",
		"KIMI_MODEL_BASE_URL=" + r.Model.URL + "/v1", "KIMI_CODE_NO_AUTO_UPDATE=1", "KIMI_DISABLE_TELEMETRY=1",
	}
	if o.FewRetries {
		env = append(env, "KIMI_LOOP_MAX_ATTEMPTS_PER_STEP=4")
	}
	args = []string{"--yolo"} // it then asks only before what it thinks dangerous, and it ignores rules in its settings
	if o.Resume {
		args = append(args, "--continue")
	}
	return env, args
}
