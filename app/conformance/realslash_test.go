//go:build conformance

package conformance

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// anyRequest comes after every prompt, so its turn gets all that the CLI asks as the agent.
var anyRequest = mockmodel.Alias{Words: regexp.MustCompile(`\z`)}

// TestSlash enters each slash command after a finished turn. None may give a wrong done, a false wait or a leak,
// and after each an approval must still be seen.
func TestSlash(t *testing.T) {
	tabled := slices.DeleteFunc(plainCLIs(), func(cli *providertest.CLI) bool { return len(cli.SlashTable().Commands) == 0 })
	onEach(t, tabled, func(t *testing.T, program string, cli *providertest.CLI) {
		t.Run("slash", func(t *testing.T) { trySlashCommands(t, program, cli) })
	})
}

// trySlashCommands keeps one CLI process until a command fails, or leaves it unfit for the next.
func trySlashCommands(t *testing.T, program string, cli *providertest.CLI) {
	owner := &sharedTB{TB: t}
	defer owner.end()
	user := newSlashUser(owner, program, cli)
	listed := user.table.List(user.real)
	for _, c := range slashCommandsToTry(t, user.table, listed) {
		ran := false
		passed := t.Run(c.Name(), func(t *testing.T) {
			owner.TB, ran = t, true
			if user == nil {
				user = newSlashUser(owner, program, cli)
			}
			user.try(c)
		})
		owner.TB = t
		if ran && (!passed || c.Lasting || c.Effect == providertest.Quits || c.Effect == providertest.MidTurn) {
			owner.end()
			user = nil
		}
	}
}

// slashCommandsToTry holds the table against the CLI's own list, and returns the commands that this version has.
func slashCommandsToTry(t *testing.T, table providertest.SlashTable, listed []string) []providertest.SlashCommand {
	for _, name := range listed {
		known := slices.ContainsFunc(table.Commands, func(c providertest.SlashCommand) bool { return c.Name() == name })
		if table.Complete && !known {
			t.Errorf("the CLI lists /%s, which its table lacks", name)
		}
	}
	var commands []providertest.SlashCommand
	for _, c := range table.Commands {
		if c.Unlisted || slices.Contains(listed, c.Name()) {
			commands = append(commands, c)
		} else {
			t.Errorf("the table has /%s, which the CLI does not list", c.Name())
		}
	}
	return commands
}

// slashUser is a person who enters slash commands into one agent.
type slashUser struct {
	*desk
	real  *providertest.Agent
	table providertest.SlashTable
}

func newSlashUser(t testing.TB, program string, cli *providertest.CLI) *slashUser {
	d, running := newDesk(t, program, cli)
	d.scenario = "start"
	running.Resize(120, 40)
	d.say(running)
	return &slashUser{desk: d, real: running, table: cli.SlashTable()}
}

func (u *slashUser) try(c providertest.SlashCommand) {
	u.scenario = c.Line
	if c.Effect == providertest.MidTurn {
		u.tryMidTurn(c)
		return
	}
	if c.First {
		u.cli.Habits().Clear(u.real)
		u.is(session.Idle)
		u.real.WaitForRest()
	}
	before, began, mark := u.now(), time.Now(), len(u.deck.statuses)-1
	reply := u.rig.Model.Script(c.Calls...).Closing(c.Closing)
	u.rig.Model.Assign(anyRequest, reply)
	u.table.Enter(u.real, c)
	if c.Effect == providertest.StartsTurn || c.Effect == providertest.Aside {
		u.real.Await("a request to the model", reply.Held)
	}
	if c.Effect == providertest.StartsTurn {
		u.is(session.Running)
	}
	time.Sleep(dwell)
	u.wantNoNews(mark, began)
	reply.Release()
	if c.Effect == providertest.StartsTurn {
		u.wantOneDone(began)
		u.table.Leave(u.real, c)
	} else {
		time.Sleep(dwell)
		u.wantRest(c, before)
		u.wantNoNews(mark, began)
	}
	asked := slices.ContainsFunc(u.rig.Model.Log(), func(a mockmodel.Arrival) bool { return a.Turn == reply })
	if asked && c.Effect != providertest.StartsTurn && c.Effect != providertest.Aside {
		u.fail("the model was asked, which the table does not expect")
	}
	u.rig.Model.Assign(anyRequest, nil)
	if c.Effect != providertest.Quits {
		u.wantApprovalSeen()
	}
	if strings.Contains(c.Line, "TEXT") {
		u.checkTitles()
	} else {
		u.checkPrivacy()
	}
}

// tryMidTurn wants a command to be no news during a turn, and not to hide the approval that this turn comes to.
func (u *slashUser) tryMidTurn(c providertest.SlashCommand) {
	turn := u.real.Turn(mockmodel.Bash)
	turn.After(func() {
		u.real.Submit(turn.Prompt)
		u.is(session.Running)
		u.staysRunning(func() { u.table.Enter(u.real, c) })
	})
	u.is(session.NeedsApproval)
	u.checkPrivacy()
}

// wantNoNews wants no wait, no error and no new done in the statuses from mark on.
func (u *slashUser) wantNoNews(mark int, began time.Time) {
	u.deck.latest()
	for _, st := range u.deck.statuses[mark:] {
		for _, x := range st.Sessions {
			alert, _ := alertOf(&st, x.ID)
			rang := x.PID == u.PID && alert.Ring.After(began)
			finished := x.PID == u.PID && x.State == session.Done && x.TurnEnd.After(began)
			if rang || finished || x.State == session.Error || session.Blocked.Has(x.State) {
				u.fail("%s gave news of %s", x.ID, x.State)
			}
		}
	}
}

// wantOneDone waits for the turn that a command began to end, with one alert.
func (u *slashUser) wantOneDone(began time.Time) {
	mark := len(u.deck.statuses) - 1
	u.until("done", func(x *session.Session) bool { return x.State == session.Done && x.TurnEnd.After(began) })
	time.Sleep(dwell)
	u.deck.latest()
	states, rings := (&agent{Terminal: u.Terminal, ring: began}).course(u.deck.statuses[mark:])
	if len(rings) != 1 || !follows(states, session.Running, session.Done) {
		u.fail("it went through %v, with %d new alerts", states, len(rings))
	}
}

// wantRest closes what a command that began no turn has opened, and waits for the state that must follow.
func (u *slashUser) wantRest(c providertest.SlashCommand, before *session.Session) {
	if c.Effect == providertest.Quits {
		u.gone()
		return
	}
	u.table.Leave(u.real, c)
	if c.Effect == providertest.Switches {
		u.is(session.Idle)
		return
	}
	u.until("done as before", func(x *session.Session) bool { return x.State == session.Done && x.TurnEnd.Equal(before.TurnEnd) })
}

// wantApprovalSeen shows that a command has not blinded AgentDeck, and leaves the agent done for the next.
func (u *slashUser) wantApprovalSeen() {
	began := time.Now()
	turn := u.real.Prompt(mockmodel.Bash)
	dialog := regexp.MustCompile(u.cli.Dialog)
	refused := func() bool { return turn.Served().Replies == 2 } // as in a mode for planning
	u.real.Await("the approval", func() bool { return dialog.MatchString(u.real.Screen()) || refused() })
	if !refused() {
		u.is(session.NeedsApproval)
		u.cli.Approve(u.real)
	}
	u.await(func(st *deck.Status) string {
		alert, _ := alertOf(st, u.id)
		if alert.Kind != session.Done || !alert.Ring.After(began) {
			return "the turn after the command raised no done"
		}
		return ""
	})
}
