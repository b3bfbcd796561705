package providertest

import (
	"agentdeck/providers/providertest/mockmodel"
)

// OhMyPi drives oh-my-pi.
func OhMyPi() *CLI {
	const dialog = `❯ Approve`
	bash := func(command string) mockmodel.Call { return call("bash", `{"i":"Mock command","command":%s}`, command) }
	return &CLI{
		Name:         "omp",
		Provider:     "omp",
		Runtime:      "bun@1.4.4",
		Package:      "@oh-my-pi/pi-coding-agent@19.9.4",
		Configure:    configureOhMyPi,
		Ready:        ` π > .*\d%.*\n.*╰─`,
		Load:         (*Agent).WaitForRest,
		Dialog:       dialog,
		Activity:     "bash",
		Untold:       []mockmodel.Failure{mockmodel.Dropped, mockmodel.TooLong},
		EndsItsJobs:  true,
		HidesRetries: true,
		BlindWrite:   true,
		GoesOnDenied: true,

		NamesConversations: true,
		Tools: mockmodel.Tools{
			Run:     bash,
			Guarded: bash,
			Create: func(path, content string) mockmodel.Call {
				return call("write", `{"i":"Mock file","path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("edit", `{"i":"Mock edit","input":%s}`, "@@:open "+path+"\n@@:find\n"+old+"@@:rep\n"+with)
			},
			Ask: func(question string) mockmodel.Call {
				return call("ask", `{"i":"Mock question","html":%s}`, `<form><fieldset><legend>`+question+`</legend>
					<label><input type="radio" name="colour" value="Red">Red</label>
					<label><input type="radio" name="colour" value="Blue">Blue</label></fieldset></form>`)
			},
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("task", `{"i":"Mock job","context":"None","tasks":[{"name":"Job","task":%s}]}`, prompt)}
			},
		},
		Approve:   confirm(dialog), // it ignores Enter for half a second
		Deny:      press(dialog, "Escape"),
		Answer:    press(`❯ ○ Red`, "Enter"),
		Interrupt: press(`⎋ `, "Escape"),
		Clear:     command("/new"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{Ancestor: "pi", OfTerminal: true, Files: []string{
			".omp/agent/sessions/*/*/Job.jsonl",
			".omp/agent/sessions/*/*.jsonl",
			".omp/agent/terminal-sessions/*",
		}},
		habits: func(h *Habits) {
			h.TypeAhead = "C-q"
			h.LinedUp = `(?i)follow-up|after yield`
			h.Compact = nil
			h.Fork = command("/fork")
			h.Clear = command("/new")
			h.Quit = command("/quit")
		},
		careless: func(r *Rig) []string {
			r.Write(ohMyPiSettings, ohMyPiConfig("yolo"))
			return nil
		},
		naming: []NamingCommand{
			{Name: "/fork", Do: slash("/fork", `Session forked`)},
			{Name: "/rename NAME", Do: slash("/rename mine", `renamed to "mine`), Title: LastName},
		},
	}
}

const ohMyPiSettings = ".omp/agent/config.yml"

func ohMyPiConfig(approval string) []byte {
	return mockmodel.JSON(`{"modelRoles":{"default":"mock/mock-model"},"startup":{"setupWizard":false,"checkUpdate":false},
		"retry":{"maxRetries":2},"bash":{"patterns":[{"match":"cat *","approval":"allow"}]},
		"tools":{"approvalMode":%s,"approval":{"write":"allow","edit":"allow","task":"allow"}}}`, approval)
}

func configureOhMyPi(r *Rig, o Options) (env, args []string) {
	if !r.exists(ohMyPiSettings) {
		r.Write(ohMyPiSettings, ohMyPiConfig("always-ask"))
	}
	r.Write(".omp/agent/models.yml", PiModels(r.Model))
	if o.Resume {
		args = []string{"--continue"}
	}
	return []string{"PI_OFFLINE=1"}, args
}
