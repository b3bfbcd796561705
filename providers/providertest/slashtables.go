package providertest

import (
	"regexp"
	"slices"

	"agentdeck/providers/providertest/mockmodel"
)

func claudeSlashTable() SlashTable {
	return SlashTable{
		Complete: true,
		entry:    regexp.MustCompile(`(?m)^ *(?:❯ )?/([\w-]+)  +\S`),
		box:      regexp.MustCompile(`(?m)^─.*\n❯[\x{a0} ]*(?:Try ".*)?(.*)\n─`),
		Commands: slices.Concat(
			each(Local, `add-dir auto-mode-setup autocompact cd changelog color config context copy diff effort export fast help hooks
				ide list-agents login mcp memory mobile model output-style permissions plugin powerup radio reload-plugins
				reload-skills rename resume rewind sandbox scroll-speed skills status stickers tasks terminal-setup theme tui usage
				workflows`, ""),
			each(Local, "bug feedback resume", "TEXT"),
			each(Aside, "btw compact", "TEXT"),
			each(Aside, "recap", ""),
			each(StartsTurn, `batch claude-api code-review dataviz debug deep-research design-sync doctor fewer-permission-prompts init
				insights loop plugin-authoring run run-skill-generator security-review simplify statusline subtask team-onboarding
				update-config verify workflow-authoring`, "TEXT"),
			asFirstInput(each(StartsTurn, "code-review goal init subtask", "TEXT")),
			// With only an API key, it refuses most of these.
			unlisted(each(Local, `agents advisor import skill-doctor remote-control teleport desktop chrome install-github-app install-slack-app upgrade
				usage-credits privacy-settings schedule voice ultrareview passes web-setup remote-env autofix-pr heapdump rate-limit-options`, "")),
			each(Switches, "branch clear", ""),
			each(MidTurn, "btw", "TEXT"),
			each(MidTurn, "model tasks usage", ""),
			[]SlashCommand{
				{Line: "/keybindings", Back: press(`"bindings"`, ":q", "Enter")}, // it opens vi
				{Line: "/plan TEXT", Effect: StartsTurn, First: true, Back: leavePlanMode},
				{Line: "/focus", Lasting: true},
				{Line: "/goal TEXT", Effect: StartsTurn, Lasting: true},
				{Line: "/fork TEXT", Effect: Aside, Lasting: true},
				{Line: "/background", Effect: Quits},
				{Line: "/logout", Effect: Quits},
				{Line: "/exit", Effect: Quits},
			},
		),
	}
}

// leavePlanMode goes round Claude Code's modes to the one that asks.
func leavePlanMode(a *Agent) {
	for !a.shows(`manual mode on`) {
		a.changeScreen(func() { a.Keys("BTab") })
		a.WaitForRest()
	}
}

func codexSlashTable() SlashTable {
	reachGoal := codexReachGoal()
	return SlashTable{
		Complete: true,
		entry:    regexp.MustCompile(`(?m)^[› ] /([\w-]+)  +\S`),
		box:      regexp.MustCompile(`(?m)^› (?:Ask Codex.*)?(.*)\n\n  GPT.*·`),
		cover:    regexp.MustCompile(`esc (· )?(back|close)`),
		Commands: slices.Concat(
			each(Local, `agents approve config copy daemon diff experimental export feedback hooks ide import keymap mcp memories mention
				model permissions pets presets ps pwd rc rename resume review skills status statusline stop theme title tui voice
				warnings worktree subagents archive delete recap`, ""),
			unlisted(each(Local, "daybreak usage debug-config", "")),
			each(Aside, "compact", ""),
			each(StartsTurn, "init", ""),
			each(StartsTurn, "review", "TEXT"),
			asFirstInput(each(StartsTurn, "review", "TEXT")),
			each(Switches, "clear fork new", ""),
			each(MidTurn, "agents diff model status", ""),
			[]SlashCommand{
				{Line: "/cd", Effect: Switches, Lasting: true},
				{Line: "/archive", Effect: Switches, Then: choose(`Yes, archive`, "Down", "Enter"), Back: choose(`Command Center`, "n"), Lasting: true},
				{Line: "/goal TEXT", Effect: StartsTurn, Calls: []mockmodel.Call{reachGoal}},
				{Line: "/goal TEXT", Effect: StartsTurn, Calls: []mockmodel.Call{reachGoal}, First: true},
				{Line: "/fast"},
				{Line: "/raw", Lasting: true},
				{Line: "/vim", Lasting: true},
				{Line: "/plan TEXT", Effect: StartsTurn, First: true},
				{Line: "/side TEXT", Effect: StartsTurn, Back: choose(`Ask a follow-up`), Lasting: true}, // the next prompt goes there too
				{Line: "/logout", Effect: Quits},
				{Line: "/exit", Effect: Quits},
			},
		),
	}
}

func copilotSlashTable() SlashTable {
	return SlashTable{
		entry: regexp.MustCompile(`(?m)^┃ [❯ ] /([\w-]+)  +\S`),
		box:   regexp.MustCompile(`(?m)^╻▄+\n┃(.*)\n╹▀+\n.*(?:commands|help|# issues)`),
		Commands: slices.Concat(
			each(Local, "agent context diff help mcp model permissions rename resume session settings tasks undo usage", ""),
			each(Local, "ask refine", "TEXT"),
			each(Aside, "compact", "TEXT"),
			each(StartsTurn, "init", ""),
			each(StartsTurn, "review new", "TEXT"),
			each(Switches, "clear fork", ""),
			each(MidTurn, "tasks", ""),
			[]SlashCommand{
				{Line: "/plan TEXT", Effect: StartsTurn, First: true, Lasting: true},
				{Line: "/exit", Effect: Quits},
			},
		),
	}
}

func geminiSlashTable() SlashTable {
	return SlashTable{
		entry: regexp.MustCompile(`(?m)^ {1,3}([a-z][\w-]+)  +[A-Z]`),
		box:   regexp.MustCompile(`(?m)^ ?▄+\n > +(?:Type your message.*)?(.*)\n ?▀+\n(?: .*\n){0,12} workspace`),
		Commands: slices.Concat(
			each(Local, "about auth compress help mcp memory model permissions privacy resume rewind settings stats theme tools", ""),
			each(StartsTurn, "init", ""),
			each(Switches, "clear", ""),
			each(MidTurn, "settings", ""),
			[]SlashCommand{
				{Line: "/bug TEXT"},
				{Line: "/plan TEXT", Effect: StartsTurn, First: true, Lasting: true},
				{Line: "/quit", Effect: Quits},
			},
		),
	}
}

func openCodeSlashTable(version2 bool) SlashTable {
	compaction := Local // version 1 does not ask for the summary as the agent
	if version2 {
		compaction = Aside
	}
	commands := slices.Concat(
		each(Local, "agents connect export help mcps models rename sessions status themes timeline", ""),
		each(compaction, "compact", ""),
		each(StartsTurn, "init", "TEXT"),
		asFirstInput(each(StartsTurn, "review", "TEXT")),
		each(Switches, "new undo", ""),
		each(MidTurn, "models", ""),
		[]SlashCommand{{Line: "/fork", Effect: Switches, Then: choose(`Full session`, "Enter")}},
	)
	if version2 {
		commands = slices.Concat(commands, each(Local, "settings stats usage", ""), each(Aside, "btw", "TEXT"))
		// After each round the model is asked whether the goal is met. The CLI gives up when that stays the same.
		commands = append(commands, SlashCommand{
			Line: "/goal TEXT", Effect: StartsTurn, First: true,
			Calls: []mockmodel.Call{{}}, Closing: `{"verdict":"continue","reason":"mock"}`,
		})
	}
	return SlashTable{
		entry:    regexp.MustCompile(`┃ /([\w-]+)  +\S`),
		box:      regexp.MustCompile(`┃ *(?:Ask anything.*)?(.*)\n *┃\n *┃ +\w+ · mock-model`),
		cover:    regexp.MustCompile(`(?m)  esc(/enter)?( |$)`),
		Commands: append(commands, SlashCommand{Line: "/exit", Effect: Quits}),
	}
}

func piSlashTable() SlashTable {
	return SlashTable{
		entry: regexp.MustCompile(`(?m)^[→ ] ([a-z][\w-]+)  +\S`),
		box:   regexp.MustCompile(`(?m)^─+\n(.*)\n─+\n`),
		cover: regexp.MustCompile(`escape/ctrl\+c cancel`),
		Commands: slices.Concat(
			each(Local, "copy export fork hotkeys login model reload resume session settings thinking tree trust", ""),
			each(Local, "compact", "TEXT"),
			[]SlashCommand{{Line: "/bug TEXT", Then: steps(choose(`What went wrong`, "Enter"), choose(`Include the session`))}},
			each(Switches, "clone", ""),
			each(Local, "new", ""), // it records nothing of the new conversation until its first prompt
			each(Quits, "quit", ""),
		),
	}
}
