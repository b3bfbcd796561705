package providertest

import (
	_ "embed" // for the extension
	"regexp"
	"strings"

	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/providertest/mockmodel"
)

//go:embed pi-dialogs.ts
var piDialogs []byte

// Pi drives pi with no set-up for AgentDeck, but with an extension that opens dialogs.
func Pi() *CLI {
	bash := func(command string) mockmodel.Call { return call("bash", `{"command":%s}`, command) }
	return &CLI{
		Name:       "pi",
		Provider:   "pi",
		Package:    "@earendil-works/pi-coding-agent@1.10.0",
		Configure:  configurePi,
		Ready:      `(?s)dialogs\.ts.*%/\d|↑\d`,
		Load:       awaitPiStartup,
		Dialog:     `→ Yes`,
		Activity:   "bash",
		Untold:     []mockmodel.Failure{mockmodel.Dropped},
		BlindWrite: true,
		Tools: mockmodel.Tools{
			Run:     bash,
			Guarded: bash,
			Create: func(path, content string) mockmodel.Call {
				return call("write", `{"path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("edit", `{"path":%s,"edits":[{"oldText":%s,"newText":%s}]}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call { return bash("ask " + question) },
		},
		Approve:   press(`→ Yes`, "Enter"),
		Deny:      press(`→ Yes`, "Escape"),
		Answer:    press(`→ Red`, "Enter"),
		Interrupt: press(`Working`, "Escape"),
		Clear:     enter("/new"),
		Except: map[string]string{
			"open-question": "its questions always block the turn",
			"subagent":      "it has no subagents",
			"clear":         "it records nothing of a new conversation until the first prompt",
		},
		Evidence: Evidence{Files: []string{".pi/agent/sessions/*/*.jsonl", ".pi/agent/agentdeck/*.json"}},
	}
}

// awaitPiStartup waits until a pi that resumes has set its title and finished drawing. Its totals show earlier, while it takes no Enter.
func awaitPiStartup(a *Agent) {
	if resumed := regexp.MustCompile(`↑\d`).MatchString(a.Screen()); !resumed {
		return
	}
	a.Await("pi's title", func() bool {
		return strings.Contains(a.rig.Tmux("display", "-p", "-t", a.Pane, "#{pane_title}"), "π")
	})
	a.WaitForRest()
}

// piExtension drives pi with AgentDeck's extension.
func piExtension() *CLI {
	cli := integrated(Pi(), "pi-extension", pi.New())
	delete(cli.Except, "clear")
	return cli
}

func configurePi(r *Rig, o Options) (env, args []string) {
	r.Write(".pi/agent/extensions/dialogs.ts", piDialogs)
	r.Write(".pi/agent/models.json", PiModels(r.Model))
	// By default it keeps more than a test ever says, and so finds nothing to compact.
	r.Write(".pi/agent/settings.json", []byte(`{"defaultProvider":"mock","defaultModel":"mock-model","enableInstallTelemetry":false,
		"compaction":{"keepRecentTokens":1}}`))
	if o.Resume {
		args = []string{"--continue"}
	}
	return []string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1"}, args
}

// PiModels returns a models.json that names the mock model.
func PiModels(model *mockmodel.Server) []byte {
	return mockmodel.JSON(`{"providers":{"mock":{"baseUrl":%s,"api":"openai-completions","apiKey":"dummy",
		"models":[{"id":"mock-model","cost":{"input":1,"output":10,"cacheRead":0.1,"cacheWrite":0}}]}}}`, model.URL+"/v1")
}
