package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// typist is a desk whose agent is a stand-in, which shows every byte that reaches it.
type typist struct {
	*desk
	agent *providertest.StandIn
	want  string // all that should have been typed so far
}

const (
	secret       = "SAY " + mockmodel.Marker
	dialogScreen = " Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n esc to cancel"
	// unknownDialog has words that no rule knows.
	unknownDialog = " Out of credits\n ❯ 1. Wait\n   2. Buy more"
)

var guardCases = map[string]func(*typist){
	"a prompt stays text, through copy mode": func(t *typist) {
		const text = "-t 'a' \"b\"; #{pane_id} $(id) 修复\n!ls " + secret
		t.rig.Tmux("copy-mode", "-t", t.Pane)
		sent := t.meanwhile(func() (string, bool) {
			return t.try("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")+"\r\n", "queue", "-")
		})
		t.accepts(text)
		sent("Sent")
		if buffers := t.rig.Tmux("list-buffers"); buffers != "" {
			t.fail("tmux still has %s", buffers)
		}
	},
	"a file is read as PowerShell saves it": func(t *typist) {
		const text = "# Task\n修复 😀 " + secret
		saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil {
			t.fail("%v", err)
		}
		sent := t.meanwhile(func() (string, bool) { return t.try(saved, "queue", "-") })
		t.accepts(text)
		sent("Sent")
	},
	"invisible marks are not typed, and a split accent may be drawn whole": func(t *typist) {
		sent := t.meanwhile(func() (string, bool) { return t.try("", "queue", "\u202are\u0301sume\u0301\u202c") })
		t.pasted("re\u0301sume\u0301")
		t.agent.Show("", box("résumé"))
		t.typed("\r")
		t.set(session.Running)
		sent("Sent")
	},
	"bad prompts are refused": func(t *typist) {
		for text, cause := range map[string]string{
			"a\x1b[201~\ry": "U+001B", "a\x03": "U+0003", "a\x00b\x00": "UTF-8", "\u200b/model": "command",
			" \n": "empty", "\xff": "UTF-8",
			strings.Repeat("x", session.MaxPrompt+1): "1 MiB", "/model": "command", " !rm x": "command", "exit": "command",
		} {
			if out, ok := t.try(text, "queue", "-"); ok || !strings.Contains(out, cause) {
				t.fail("%.20q gave %q, want a refusal that names %s", text, out, cause)
			}
		}
	},
	"a blocked session takes nothing": func(t *typist) {
		for _, state := range []session.State{session.NeedsApproval, session.NeedsInput} {
			t.set(state)
			t.can("focus interrupt queue close")
			t.refuses("waits for your answer", "continue")
			t.refuses("waits for your answer", "interrupt")
			t.says("QUEUED", "queue", secret)
		}
		t.says("Cleared 2", "queue", "--clear")
	},
	"the screen overrules a state that lags": func(t *typist) {
		t.show(dialogScreen)
		t.refuses("", "continue")
		t.show(strings.Replace(box(""), "❯", "!", 1))
		t.is(session.Idle)
		t.refuses("shows no prompt", "continue")
		t.set(session.Running)
		t.show("A dialog that no rule knows\n❯ OK")
		t.refuses("shows no prompt", "interrupt")
	},
	"a dialog that no rule knows beats a stale idle, by its shape": func(t *typist) {
		t.show(unknownDialog)
		t.is(session.NeedsInput)
		t.alerts(1)
		t.refuses("waits for your answer", "continue")
		t.show(unknownDialog + "\n" + box(""))
		t.is(session.Idle)
		t.alerts(0)
	},
	"a dialog after the turn does not tell of its end twice": func(t *typist) {
		t.set(session.Running)
		t.set(session.Done)
		t.show(unknownDialog)
		t.is(session.NeedsInput)
		t.show(box(""))
		t.is(session.Done)
		t.alerts(0)
	},
	"the person's menu takes nothing, and raises no alert": func(t *typist) {
		t.show(box("/theme"))
		time.Sleep(3 * dwell) // nothing shows that AgentDeck has seen a draft
		t.show(unknownDialog)
		t.refuses("a dialog is open", "continue")
		time.Sleep(dwell)
		t.is(session.Idle)
		t.alerts(0)
	},
	"with vim keys, Interrupt first leaves INSERT": func(t *typist) {
		t.set(session.Running)
		t.show(strings.Replace(box(""), "? for shortcuts", "-- INSERT --", 1))
		stopped := t.meanwhile(func() (string, bool) { return t.try("", "interrupt") })
		t.typed("\x1b")
		t.show(strings.Replace(box(""), "? for shortcuts", "esc to interrupt", 1))
		t.typed("\x1b")
		t.agent.Set(session.Idle)
		stopped("Interrupted")
	},
	"a draft holds the queue, and a placeholder does not": func(t *typist) {
		t.show(box("my draft"))
		t.refuses("draft", "continue")
		t.says("draft", "queue", secret)
		t.holds(session.Outbox{Queued: 1, Waits: "its prompt holds a draft"})
		t.untouched()
		t.show(box("\x1b[7mT\x1b[0;2mry this\x1b[m"))
		t.accepts(secret)
	},
	"a CLI that missed a resize is told of it": func(t *typist) {
		listens, told := filepath.Join(t.rig.Home, "listens"), filepath.Join(t.rig.Home, "told")
		t.agent.Run(`(trap 'touch ~/told' WINCH; touch ~/listens; while kill -0 $PPID; do sleep 0.1; done) >/dev/null 2>&1 &`, "")
		t.awaitFile(listens)
		t.show("a box that was drawn for a wider pane")
		sent := t.meanwhile(func() (string, bool) { return t.try("", "queue", secret) })
		t.awaitFile(told)
		t.show(box(""))
		t.accepts(secret)
		sent("")
	},
	"a dialog after the paste gets no Enter": func(t *typist) {
		sent := t.meanwhile(func() (string, bool) { return t.try("", "queue", secret) })
		t.pasted(secret)
		t.set(session.NeedsApproval)
		sent("unconfirmed")
		t.set(session.Done)
		t.holds(session.Outbox{Unconfirmed: 1})
		t.says("unconfirmed", "queue")
		t.untouched()
		t.says("Cleared 1", "queue", "--clear")
	},
	"keys go to the agent alone": func(t *typist) {
		t.rig.Tmux("set", "-w", "-t", t.Pane, "synchronize-panes", "on")
		t.refuses("synchronize-panes", "continue")
		t.rig.Tmux("set", "-w", "-t", t.Pane, "synchronize-panes", "off")
		t.agent.Kill()
		t.refuses("", "continue")
		t.gone()
		if screen := t.Screen(); strings.Contains(screen, "continue") {
			t.fail("the shell got the text:\n%s", screen)
		}
		t.agent = nil
	},
	"the queue survives a crash, and sends one prompt a turn": func(t *typist) {
		t.set(session.Running)
		t.says("QUEUED", "queue", secret+" one")
		t.says("QUEUED", "continue")
		t.says("Already", "continue")
		t.says(secret, "queue", "--list")
		t.ownerOnly()
		t.crash()
		t.holds(session.Outbox{Queued: 2})
		t.agent.Set(session.Done)
		t.accepts(secret + " one")
		t.holds(session.Outbox{Queued: 1})
		t.untouched()
		t.agent.Set(session.Done)
		t.accepts("continue")
	},
	"a crash in mid-send is reported, and nothing is resent": func(t *typist) {
		t.set(session.Running)
		t.says("QUEUED", "queue", secret+" one")
		t.says("QUEUED", "queue", secret+" two")
		t.agent.Set(session.Done)
		t.pasted(secret + " one")
		t.crash()
		t.holds(session.Outbox{Queued: 1, Unconfirmed: 1, Waits: "the last send is unconfirmed"})
		t.untouched()
		t.says("Cleared 2", "queue", "--clear")
	},
	"Interrupt also ends the turn of a prompt that was typed ahead": func(t *typist) {
		t.set(session.Running)
		stopped := t.meanwhile(func() (string, bool) { return t.try("", "interrupt") })
		t.typed("\x1b")
		t.agent.TakeTypedAhead()
		t.typed("\x1b")
		t.agent.Set(session.Idle)
		stopped("Interrupted")
	},
	"Interrupt presses again if that turn ignores the key": func(t *typist) {
		t.set(session.Running)
		stopped := t.meanwhile(func() (string, bool) { return t.try("", "interrupt") })
		t.typed("\x1b")
		t.agent.TakeTypedAhead()
		t.typed("\x1b\x1b")
		t.agent.Set(session.Idle)
		stopped("Interrupted")
	},
	"an interrupt or an error holds the queue": func(t *typist) {
		t.set(session.Running)
		t.says("QUEUED", "continue")
		t.says("QUEUED", "queue", secret)
		stopped := t.meanwhile(func() (string, bool) { return t.try("", "interrupt") })
		t.typed("\x1b")
		t.agent.Set(session.Idle)
		stopped("Interrupted")
		t.holds(session.Outbox{Queued: 1, Waits: "the last turn was cut short"})
		t.set(session.Error)
		t.holds(session.Outbox{Queued: 1, Waits: "the last turn failed"})
		t.untouched()
		t.agent.Set(session.Done)
		t.accepts(secret)
	},
	"Continue on the deck sends the setting": func(t *typist) {
		t.rig.Write(".config/agentdeck/config.toml", []byte("deck.continue = '继续'"))
		t.crash()
		time.Sleep(dwell) // a press is dropped just after the page has changed
		pressed := t.meanwhile(func() (string, bool) { return "", t.rig.Command(t.rig.Program, "press", "4").Run() == nil })
		t.accepts("继续")
		pressed("")
	},
	"the queue outlives its session": func(t *typist) {
		t.set(session.Running)
		t.says("QUEUED", "queue", secret)
		t.agent.Kill()
		t.await(func(st *deck.Status) string {
			if len(st.Alerts) != 1 || st.Alerts[0].Kind != session.Error || !st.Sessions[0].Ended || st.Sessions[0].Queued != 1 {
				return "no word of the unsent prompt"
			}
			return ""
		})
		t.says(secret, "queue")
		t.says("1 prompt dropped", "close", "--yes")
		t.agent = nil
	},
	"Close ends that agent alone": func(t *typist) {
		other := t.sitAt(t.rig.StandIn(providertest.Options{}).Terminal)
		other.refuses("nothing was changed", "close")
		other.says("Closed", "close", "--yes")
		other.gone()
		other.refuses("no session", "continue")
		if t.rig.Tmux("display", "-p", "-t", other.Pane, "#{pane_id} #{pane_dead}") != other.Pane+" 0" {
			t.fail("the shell has ended too")
		}
	},
	"a plain terminal takes no keys": func(t *typist) {
		t.agent = t.rig.StandIn(providertest.Options{Open: t.rig.Bare})
		t.desk = t.sitAt(t.agent.Terminal)
		t.can("focus close")
		t.refuses("not in tmux", "continue")
		t.refuses("not in tmux", "queue", secret)
	},
}

func TestGuardedPath(t *testing.T) {
	program := providertest.Build(t)
	for _, terminal := range []string{"tmux", "run"} {
		relayed := terminal == "run"
		var all sync.WaitGroup // they mostly wait
		for name, play := range guardCases {
			if relayed && slices.Contains(onlyInTmux, name) {
				continue
			}
			all.Go(func() {
				t.Run(terminal+"/"+name, func(t *testing.T) { playGuardCase(t, program, name, play, relayed) })
			})
		}
		all.Wait()
	}
}

// onlyInTmux names the cases that test a feature of tmux.
var onlyInTmux = []string{"keys go to the agent alone"}

func playGuardCase(t *testing.T, program, name string, play func(*typist), relayed bool) {
	s := &stage{rig: apptest.New(t, program), scenario: name}
	var options providertest.Options
	if relayed {
		s.rig.HideTmux()
		options.Inside = s.rig.UnderRelay()
	}
	agent := s.rig.StandIn(options)
	agent.Print("\x1b[?2004h")
	ty := &typist{desk: s.sitAt(agent.Terminal), agent: agent}
	if relayed {
		ty.until("joined by its relay", func(x *session.Session) bool { return slices.Contains(x.Can, session.OpContinue) })
	}
	play(ty)
	if ty.agent != nil {
		ty.holds(session.Outbox{})
		ty.untouched()
	}
	ty.checkPrivacy()
}

func box(text string) string {
	rule := strings.Repeat("─", 60)
	return rule + "\n❯ " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" + rule + "\n  ? for shortcuts"
}

func (t *typist) set(state session.State) {
	t.agent.Set(state)
	t.is(state)
}

// show changes the screen alone, and waits until tmux has it.
func (t *typist) show(screen string) {
	before := t.Screen()
	t.agent.Show("", screen)
	t.rig.Wait("the screen to change", func() bool { return t.Screen() != before })
}

func (t *typist) can(ops string) {
	t.until("able to "+ops, func(x *session.Session) bool { return fmt.Sprint(x.Can) == "["+ops+"]" })
}

func (t *typist) alerts(want int) {
	t.await(func(st *deck.Status) string {
		if len(st.Alerts) != want {
			return fmt.Sprintf("the alerts are %+v, want %d", st.Alerts, want)
		}
		return ""
	})
}

// typed waits for exactly these further bytes.
func (t *typist) typed(keys string) {
	t.want += keys
	t.await(func(*deck.Status) string {
		if got := t.agent.Typed(); got != t.want {
			return fmt.Sprintf("typed %q, want %q", got, t.want)
		}
		return ""
	})
}

func (t *typist) untouched() {
	time.Sleep(dwell)
	t.typed("")
}

func (t *typist) pasted(text string) {
	t.typed("\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~")
}

// accepts plays a CLI that takes a prompt. Enter must wait until the box holds that and no more.
func (t *typist) accepts(text string) {
	t.pasted(text)
	t.agent.Show("", box("x"+text))
	t.untouched()
	t.agent.Show("", box(text))
	t.typed("\r")
	t.set(session.Running)
}

// meanwhile starts a command, and returns how to wait for it to print the given words.
func (t *typist) meanwhile(command func() (string, bool)) func(words string) {
	printed := make(chan string, 1)
	go func() {
		out, _ := command()
		printed <- out
	}()
	return func(words string) {
		if out := <-printed; !strings.Contains(out, words) {
			t.fail("the command printed %q, want %q", out, words)
		}
	}
}

func (t *typist) awaitFile(path string) {
	t.rig.Wait(path, func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

// crash kills AgentDeck, and starts it again.
func (t *typist) crash() {
	t.deck.stop()
	t.watch()
}

func (t *typist) ownerOnly() {
	files, _ := filepath.Glob(filepath.Join(t.rig.StatePath(""), "queue", "*")) // the pattern is valid
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
			t.fail("%s is not owner-only: %v", file, err)
		}
	}
	if len(files) == 0 {
		t.fail("no prompt is stored")
	}
}
