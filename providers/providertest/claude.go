package providertest

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"agentdeck/providers/proc"
	"agentdeck/providers/providertest/mockmodel"
)

// Claude drives Claude Code.
func Claude() *CLI {
	const dialog = `Do you want to proceed`
	bash := func(command string) mockmodel.Call {
		return call("Bash", `{"command":%s,"description":"Mock command"}`, command)
	}
	return &CLI{
		Name:      "claude",
		Provider:  "claude",
		Package:   "@anthropic-ai/claude-code@2.1.358",
		Configure: configureClaude,
		Ready:     `(?m)(^|\|)❯`, // an editor's split starts after a bar
		Load:      awaitClaudeStatus,
		Dialog:    dialog,
		Activity:  "Bash",

		NamesConversations: true,

		Tools: mockmodel.Tools{
			Run:     bash,
			Guarded: bash,
			Create: func(path, content string) mockmodel.Call {
				return call("Write", `{"file_path":%s,"content":%s}`, path, content)
			},
			Replace: func(path, old, with string) mockmodel.Call {
				return call("Edit", `{"file_path":%s,"old_string":%s,"new_string":%s}`, path, old, with)
			},
			Ask: func(question string) mockmodel.Call {
				return call("AskUserQuestion", `{"questions":[{"question":%s,"header":"Colour","multiSelect":false,
					"options":[{"label":"Red","description":"first"},{"label":"Blue","description":"second"}]}]}`, question)
			},
			Subagent: func(prompt string) []mockmodel.Call {
				return []mockmodel.Call{call("Agent", `{"description":"Mock job","subagent_type":"general-purpose","prompt":%s}`, prompt)}
			},
		},
		Approve:   confirm(dialog),
		Deny:      press(dialog, "Escape"),
		Answer:    confirm(`(?i)enter to select`),
		Interrupt: press(`esc to interrupt`, "Escape"),
		Clear:     enter("/clear"),
		Except:    map[string]string{"open-question": "its questions always block the turn"},
		Evidence: Evidence{Files: []string{
			".claude/projects/*/*/subagents/*.json*",
			".claude/projects/*/*.jsonl",
			".claude/sessions/*.json",
		}},
	}
}

// confirm presses Enter until a dialog goes. Claude Code ignores one that comes just as the dialog opens.
func confirm(dialog string) Gesture {
	shown := regexp.MustCompile(dialog)
	return func(a *Agent) {
		a.WaitFor(dialog)
		var pressed time.Time
		a.rig.Wait("the dialog to go", func() bool {
			open := shown.MatchString(a.Screen())
			if open && time.Since(pressed) > time.Second {
				a.Keys("Enter")
				pressed = time.Now()
			}
			return !open
		})
	}
}

func configureClaude(r *Rig, o Options) (env, args []string) {
	const keyTail = "00000000000000000000" // the config remembers a key by its last 20 characters
	if !r.exists(".claude.json") {
		// Trust in the home folder covers all below it.
		r.Write(".claude.json", mockmodel.JSON(`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":[%s]},
			"projects":{%s:{"hasTrustDialogAccepted":true}}}`, keyTail, r.Home))
	}
	args = []string{"--permission-mode", "manual", "--allowedTools", "Write,Edit,Workflow,Bash(cat:*)"}
	if o.Resume {
		args = append(args, "--continue")
	}
	env = []string{
		"ANTHROPIC_BASE_URL=" + r.Model.URL, "ANTHROPIC_API_KEY=sk-ant-dummy-" + keyTail,
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		// A suggestion is asked for just as a reply is, but leaves no record.
		"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false",
	}
	if o.FewRetries {
		env = append(env, "CLAUDE_CODE_MAX_RETRIES=4")
	}
	return env, args
}

// awaitClaudeStatus waits out the second or so in which the prompt shows, but the status file has no status yet.
func awaitClaudeStatus(a *Agent) {
	ownPID := cmp.Or(proc.InnerPID(a.PID), a.PID)
	a.rig.Wait("the status file", func() bool {
		data, _ := os.ReadFile(filepath.Join(a.rig.Home, ".claude", "sessions", strconv.Itoa(ownPID)+".json")) // missing until then
		return strings.Contains(string(data), `"status"`)
	})
}
