package conformance

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/app/config"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

const (
	configFile = ".config/agentdeck/config.toml"
	answersOn  = "[inbox]\nanswers = true\n[grants]\nclaude = [\"admin\"]\n[bridge]\nport = 0\n"
)

// inbox is agentdeck inbox, in a pane.
type inbox struct {
	providertest.Terminal
	desk *desk
}

// openInbox opens it on the screen of the desk's agent, which must be the first that waits.
func (d *desk) openInbox() *inbox {
	in := &inbox{d.rig.Pane(providertest.Options{Width: 90}, d.rig.Program, "inbox"), d}
	in.WaitFor(`❯ .*` + d.id)
	in.Keys("Space")
	return in
}

var answerHint = regexp.MustCompile(`1-\d answer`)

// key waits until the inbox shows a text, scrolls until it would take an answer, and returns the digit of the option that label matches.
func (in *inbox) key(text, label string) string {
	in.WaitFor(`(?s)` + regexp.QuoteMeta(text) + `.*(1-\d|more to) answer`)
	var screen string
	in.desk.rig.Wait("all of the dialog to be seen", func() bool {
		if screen = in.Screen(); strings.Contains(screen, "more to answer") {
			in.Keys("PageUp")
		}
		return answerHint.MatchString(screen)
	})
	options := screen[strings.LastIndex(screen, "──\n"):]
	for wording := range strings.SplitSeq(label, "|") { // the earlier is preferred
		m := regexp.MustCompile(` (\d)  ` + wording).FindStringSubmatch(options)
		if m != nil {
			return m[1]
		}
	}
	in.desk.fail("no option is %s:\n%s", label, screen)
	return ""
}

// pickTooLate has swap replace the dialog on show, and then presses a key that was meant for that.
// The coordinator is stopped meanwhile, so the inbox cannot know, and only the last reading can refuse.
func (in *inbox) pickTooLate(key string, swap func()) {
	in.desk.shell(fmt.Sprint("kill -STOP ", in.desk.deck.daemon.Process.Pid))
	swap()
	in.Keys(key)
	in.WaitFor("answering")
	in.desk.shell(fmt.Sprint("kill -CONT ", in.desk.deck.daemon.Process.Pid))
	in.WaitFor("the dialog has changed, so nothing was sent")
}

// dialogFor is a stand-in's dialog for a command, with the cursor on Yes or No.
func dialogFor(command string, yes bool) string {
	options := " ❯ 1. Yes\n   2. No"
	if !yes {
		options = "   1. Yes\n ❯ 2. No"
	}
	return strings.Repeat("─", 60) + "\n Bash command\n\n   " + command + "\n\n Do you want to proceed?\n" + options + "\n\n esc to cancel"
}

const touch = "touch " + mockmodel.Marker

var inboxCases = map[string]func(*typist){
	"each key waits for the dialog to take the last": func(t *typist) {
		t.set(session.NeedsApproval)
		in := t.openInbox()
		in.Keys(in.key(touch, "No"))
		t.typed("\x1b[B")
		t.show("● a spinner above it\n" + dialogFor(touch, false))
		t.typed("\r")
		t.set(session.Running)
		in.WaitFor("Nothing waits")
	},
	"a swapped dialog gets no key": func(t *typist) {
		t.set(session.NeedsApproval)
		in := t.openInbox()
		in.pickTooLate(in.key(touch, "Yes"), func() { t.show(dialogFor("touch other", true)) })
		t.typed("")
		in.Keys(in.key("touch other", "No"))
		t.typed("\x1b[B")
		t.show(dialogFor("touch third", false))
		in.WaitFor("the dialog has changed, so it was left")
	},
	"a dialog is answered only once all of it has been on show": func(t *typist) {
		t.set(session.NeedsApproval)
		tall := dialogFor(strings.Repeat("more\n   ", 20)+touch, true)
		_, topless, _ := strings.Cut(tall, "more\n")
		t.show(topless)
		in := t.openInbox()
		in.WaitFor("taller than its pane")
		t.rig.Tmux("resize-window", "-t", in.Pane, "-y", "16")
		in.WaitFor(`↑ \d+ more`)
		t.show(tall)
		in.WaitFor("more to answer")
		in.Keys("1")
		in.WaitFor("scroll through all of it")
		t.typed("")
		in.Keys(in.key(touch, "Yes"))
		t.typed("\r")
	},
	"the screen shows, but takes no answer, once that is off": func(t *typist) {
		t.set(session.NeedsApproval)
		in := t.openInbox()
		in.key(touch, "Yes")
		t.rig.Write(configFile, []byte(strings.Replace(answersOn, "true", "false", 1)))
		in.WaitFor("(?s)" + touch + ".*answering is off")
		in.Keys("1", "s")
		in.WaitFor("(?s)Nothing waits.*1 hidden")
		time.Sleep(config.ReviveWithin + time.Second) // or it would pass for a slow save
		t.rig.Write(configFile, []byte(answersOn))
		t.run("quit") // which waits until the snooze is stored
		t.crash()
		t.until("snoozed", func(x *session.Session) bool { return !x.Snoozed.IsZero() })
		if status := string(t.run("status")); !strings.Contains(status, "config apply: inbox.answers") {
			t.fail("it did not wait for the person:\n%s", status)
		}
		in.Keys("a")
		in.WaitFor(t.id + ".*snoozed until")
	},
	"an agent's question waits for the person, or until it is killed": func(t *typist) {
		t.set(session.Running)
		ended := t.runs(fmt.Sprintf(`test "$(%s ask-human 'Which %s?' Red 蓝色)" = 蓝色`, t.rig.Program, mockmodel.Marker))
		t.is(session.NeedsInput)
		in := t.openInbox()
		in.WaitFor("(?s)Which " + mockmodel.Marker + ".*2  蓝色.*1-2 answer")
		t.checkPrivacy()
		in.Keys("2")
		ended()
		t.is(session.Running)

		ended = t.runs("exec 2>/dev/null; " + t.rig.Program + " ask-human Again? Yes No & echo $! >pid; wait; true")
		t.is(session.NeedsInput)
		t.shell("until test -s pid; do sleep 0.1; done; kill -9 $(cat pid)")
		ended()
		t.is(session.Running)
	},
	"an agent cannot answer, even as admin": func(t *typist) {
		t.set(session.NeedsApproval)
		in := &inbox{t.rig.Pane(providertest.Options{Width: 90}, "sleep", "1000"), t.desk}
		tty := t.rig.Tmux("display-message", "-p", "-t", in.Pane, "#{pane_tty}")
		ended := t.runs(t.rig.Program + " inbox <" + tty + " >" + tty)
		in.WaitFor("❯ .*" + t.id)
		in.Keys("Space")
		in.Keys(in.key(touch, "Yes"))
		in.WaitFor(`without the grant "respond"`)
		in.Keys("q")
		ended()
	},
}

// runs has the agent run a command that must succeed in silence, and returns how to wait for that.
func (t *typist) runs(command string) (wait func()) {
	var running sync.WaitGroup
	running.Go(func() { t.agent.Run(command, "") })
	return running.Wait
}

func (d *desk) shell(command string) {
	if out, err := d.rig.Command("/bin/sh", "-c", command).CombinedOutput(); err != nil {
		d.fail("%s: %v: %s", command, err, out)
	}
}

func TestInbox(t *testing.T) {
	program := providertest.Build(t)
	var all sync.WaitGroup // they mostly wait
	for name, play := range inboxCases {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				s := &stage{rig: apptest.New(t, program), scenario: name}
				s.rig.Write(configFile, []byte(answersOn))
				agent := s.rig.StandIn(providertest.Options{})
				ty := &typist{desk: s.sitAt(agent.Terminal), agent: agent}
				play(ty)
				ty.untouched()
				ty.checkPrivacy()
			})
		})
	}
	all.Wait()
}
