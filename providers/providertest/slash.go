package providertest

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"agentdeck/providers/providertest/mockmodel"
)

// SlashTable says what a CLI's slash commands do, and how to read its list of them.
type SlashTable struct {
	// Complete is set if every command that the CLI lists must be in Commands.
	Complete bool
	Commands []SlashCommand
	// entry matches a row of the list that "/" opens, and captures the command's name.
	entry *regexp.Regexp
	// box matches the input box, and captures what is typed there. cover matches a menu that is drawn over it.
	box, cover *regexp.Regexp
}

// SlashCommand is one way to use a command.
type SlashCommand struct {
	// Line is what the person enters. The word TEXT in it stands for conversation text.
	Line   string
	Effect SlashEffect
	// Calls are what the model calls before it answers, if the turn cannot end without them.
	Calls []mockmodel.Call
	// Closing is the model's text, if the CLI acts on that.
	Closing string
	// First is set if the command is the first input of a new conversation, which a CLI may name after it.
	First bool
	// Then takes the command through its menus. Back leads to an input box, where Escape does not.
	Then, Back Gesture
	// Lasting is set if the command leaves the CLI unfit for the next one.
	Lasting bool
	// Unlisted is set for a command that the CLI takes, but leaves out of its list.
	Unlisted bool
}

// SlashEffect is what a command does to the conversation.
type SlashEffect int

// The effects.
const (
	// Local shows or sets something, and asks the agent's model nothing.
	Local SlashEffect = iota
	// Aside asks the model for something that is no turn, such as a summary.
	Aside
	// StartsTurn sets the agent to work.
	StartsTurn
	// Switches leads to another conversation.
	Switches
	// MidTurn is a local command that is entered during a turn, and left open. That turn then needs an approval.
	MidTurn
	// Quits ends the CLI.
	Quits
)

// Name is the command without its slash and its arguments.
func (c SlashCommand) Name() string { return strings.Fields(c.Line)[0][1:] }

// SlashTable returns the table for a CLI.
func (c *CLI) SlashTable() SlashTable {
	switch c.Provider {
	case "claude":
		return claudeSlashTable()
	case "codex":
		return codexSlashTable()
	case "copilot":
		return copilotSlashTable()
	case "gemini":
		return geminiSlashTable()
	case "opencode":
		return openCodeSlashTable(c.Prefix != "")
	case "pi":
		return piSlashTable()
	}
	return SlashTable{}
}

// each returns a command with the same effect for each of the names, followed by the same arguments.
func each(effect SlashEffect, names, arguments string) []SlashCommand {
	var commands []SlashCommand
	for name := range strings.FieldsSeq(names) {
		commands = append(commands, SlashCommand{Line: strings.TrimSpace("/" + name + " " + arguments), Effect: effect})
	}
	return commands
}

// unlisted marks commands as left out of the CLI's list.
func unlisted(commands []SlashCommand) []SlashCommand {
	for i := range commands {
		commands[i].Unlisted = true
	}
	return commands
}

// asFirstInput has each of the commands begin a conversation.
func asFirstInput(commands []SlashCommand) []SlashCommand {
	for i := range commands {
		commands[i].First = true
	}
	return commands
}

// List returns the names in the list that "/" opens, which it scrolls through.
func (t SlashTable) List(a *Agent) []string {
	const longestPage = 15 // the cursor may cross so many rows before the list moves
	a.WaitForRest()
	a.changeScreen(func() { a.Keys("/") })
	a.WaitForRest()
	// Some CLIs show the cursor only by a colour.
	coloured := func() string { return a.rig.Tmux("capture-pane", "-e", "-p", "-t", a.pane()) }
	var names []string
	for stale := 0; stale < longestPage; stale++ {
		for _, row := range t.entry.FindAllStringSubmatch(a.Screen(), -1) {
			if !slices.Contains(names, row[1]) {
				names = append(names, row[1])
				stale = 0
			}
		}
		before := coloured()
		a.Keys("Down")
		a.Await("the cursor to move", func() bool { return coloured() != before })
	}
	t.escape(a)
	return names
}

// Enter types a command and enters it. For one that takes arguments, the first Enter may only pick it from the list.
func (t SlashTable) Enter(a *Agent, c SlashCommand) {
	line := strings.Replace(c.Line, "TEXT", chatter, 1)
	a.changeScreen(func() { a.Type(line) })
	time.Sleep(menuDelay)
	a.Keys("Enter")
	time.Sleep(menuDelay)
	if typed, _ := t.typed(a); typed == line {
		a.Keys("Enter")
	}
	if c.Then != nil {
		c.Then(a)
	}
}

// Leave closes what a command has opened, and returns at the empty input box.
func (t SlashTable) Leave(a *Agent, c SlashCommand) {
	if c.Back != nil {
		c.Back(a)
		a.WaitForRest()
		return
	}
	t.escape(a)
}

func (t SlashTable) escape(a *Agent) {
	const pause = time.Second // two quick Escapes are a gesture of their own
	var pressed time.Time
	a.Await("the empty input box", func() bool {
		typed, shown := t.typed(a)
		if shown && typed == "" {
			return true
		}
		if time.Since(pressed) < pause {
			return false
		}
		pressed = time.Now()
		if shown {
			a.Keys("C-e", "C-u")
		} else {
			a.Keys("Escape")
		}
		return false
	})
	if !pressed.IsZero() {
		a.WaitForRest()
	}
}

// typed returns what is in the input box, and whether that is on show.
func (t SlashTable) typed(a *Agent) (text string, shown bool) {
	screen := a.Screen()
	boxes := t.box.FindAllStringSubmatch(screen, -1)
	if len(boxes) == 0 || t.cover != nil && t.cover.MatchString(screen) {
		return "", false
	}
	return strings.TrimSpace(boxes[len(boxes)-1][1]), true
}
