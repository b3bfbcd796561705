package providertest

import (
	"regexp"
	"time"

	"agentdeck/providers/providertest/mockmodel"
)

// NamingCommand is a command that makes, copies or renames a conversation.
type NamingCommand struct {
	Name string
	// Do runs it on a conversation that has had a turn, and waits for a sign that it worked.
	Do Gesture
	// Title is what AgentDeck must then show, if the command gives a name of proved origin.
	Title string
}

// LastName is the name that the last conversation is given, and keeps.
const LastName = "mine"

// chatter stands for conversation text that a command takes as its argument.
const chatter = "look at the " + mockmodel.Marker + " page"

// NamingCommands returns a CLI's commands, in an order in which each can follow the last.
// The one that names the conversation for good comes late, so that the others inherit the CLI's own name.
func (c *CLI) NamingCommands() []NamingCommand {
	switch c.Provider {
	case "claude":
		return []NamingCommand{
			{Name: "/fork TEXT", Do: slash("/fork "+chatter+" and at all the other pages of the shop, one after another", `session running|(?s)forked .*finished.*Mock reply`)},
			{Name: "/rename", Do: slash("/rename", `renamed|Could(n't| not) generate`)},
			{Name: "/branch", Do: slash("/branch", `Branched`)},
			{Name: "/fork of a branch", Do: slash("/fork", `❯ /fork\n.*(session|Usage)`)},
			{Name: "/clear", Do: slash("/clear", `❯ /clear`)},
			{Name: "/branch NAME", Do: slash("/branch given", `Branched`), Title: "given"},
			{Name: "/rename NAME", Do: slash("/rename mine", `renamed to: mine`), Title: LastName},
		}
	case "codex":
		return []NamingCommand{
			{Name: "/fork", Do: slash("/fork", `Fork created|Thread forked`)},
			{Name: "rewind", Do: rewindCodex},
			{Name: "/clear and /review TEXT", Do: func(a *Agent) {
				c.Clear(a)
				a.rig.Wait("the screen to clear", func() bool { return !a.shows(`Mock reply`) })
				slash("/review "+chatter, `review finished`)(a)
			}},
			{Name: "/rename NAME", Do: slash("/rename mine", `· mine|renamed to mine`), Title: LastName},
			{Name: "/side TEXT", Do: slash("/side "+chatter, `│› Ask a follow-up|Side`)},
		}
	case "copilot":
		return []NamingCommand{
			{Name: "/fork", Do: slash("/fork", `Forked`)},
			{Name: "/new TEXT", Do: slash("/new "+chatter, `(?s)`+chatter+`.*Mock reply`)},
			{Name: "/rename", Do: slash("/rename", `(?i)renamed|name`)},
			{Name: "/fork NAME", Do: slash("/fork given", `Forked`), Title: "given"},
			{Name: "/rename NAME", Do: slash("/rename mine", `mine`), Title: LastName},
		}
	case "gemini": // it names a chat at its next start
		return []NamingCommand{
			{Name: "/chat save", Do: slash("/chat save kept", `saved with tag`)},
			{Name: "/compress", Do: slash("/compress", `(?i)compress(ed|ion)|Failed to compress`)},
			{Name: "/clear", Do: c.Clear},
		}
	case "opencode":
		commands := []NamingCommand{
			{Name: "/fork", Do: func(a *Agent) {
				slash("/fork", `Full session`)(a)
				a.Keys("Enter")
				a.rig.Wait("the menu to close", func() bool { return !a.shows(`Full session`) })
			}},
			{Name: "run --title", Do: func(a *Agent) {
				runWithEmptyTitle(a, c)
				if c.Prefix == "" { // version 2 has no such flag
					runWithEmptyTitle(a, c, "--command", "init")
				}
			}},
			{Name: "/rename", Title: LastName, Do: func(a *Agent) {
				if c.Prefix != "" { // version 2 takes the name on the same line
					slash("/rename "+LastName, LastName+` +\+`)(a)
					return
				}
				slash("/rename", `Rename Session`)(a)
				a.Keys("C-u")
				a.Submit("mine")
			}},
		}
		if c.Prefix != "" {
			commands = append(commands, NamingCommand{Name: "/goal TEXT, undone and cleared", Do: undoGoal})
		}
		return commands
	case "pi":
		return []NamingCommand{
			{Name: "/clone", Do: slash("/clone", `Cloned`)},
			{Name: "/fork", Do: func(a *Agent) {
				slash("/fork", `Fork from`)(a)
				a.Keys("Enter")
				a.WaitFor(`Forked`)
				a.Keys("C-u")
			}},
			{Name: "/name NAME", Do: slash("/name mine", `name set`), Title: LastName},
		}
	}
	return c.naming
}

// runWithEmptyTitle runs OpenCode with no terminal, and has it make the title from the message.
func runWithEmptyTitle(a *Agent, c *CLI, flags ...string) {
	env := a.rig.Headless(c)
	run := a.rig.Command(a.rig.installed(c), append([]string{"run", chatter, "--title", ""}, flags...)...)
	run.Env = append(run.Env, env...)
	a.rig.Must(run.Run())
}

// undoGoal sets a goal in the third turn of a new conversation, which that names if the model has not, and then leaves no other trace of it.
func undoGoal(a *Agent) {
	a.CLI.Clear(a)
	for range 2 {
		turn := a.Prompt(mockmodel.Say)
		a.rig.Wait("the model to reply", func() bool { return turn.Served().Replies > 0 })
		a.WaitForRest()
	}
	slash("/goal "+chatter, `(?i)goal paused`)(a)
	a.WaitForRest()
	press(`╹▀`, "C-x", "u")(a)
	a.WaitFor(`messages? reverted`)
	a.EmptyBox()
	slash("/goal clear", `╹▀`)(a)
	a.rig.Wait("the goal to be cleared", func() bool { return !a.shows(`(?i)goal paused`) })
}

// slash returns the gesture of entering a command, and waiting for the screen to match a pattern.
func slash(command, sign string) Gesture {
	return func(a *Agent) {
		a.Type(command)
		time.Sleep(menuDelay)
		a.Keys("Enter")
		a.WaitFor(sign)
	}
}

// menuDelay lets a CLI's list of commands catch up with what was typed, since Enter picks from it.
const menuDelay = 500 * time.Millisecond

// rewindCodex goes back to before the last prompt, and empties the input box, to which Codex returns that.
func rewindCodex(a *Agent) {
	a.Keys("Escape")
	time.Sleep(menuDelay)
	press(`›`, "Escape")(a)
	press(`rewind|to edit message`, "Enter")(a)
	if olderCodex() { // it does not say that it has gone back
		a.EmptyBox()
		return
	}
	press(`reverted`, "C-u")(a)
}

func (a *Agent) shows(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(a.Screen())
}
