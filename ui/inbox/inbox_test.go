package inbox

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/answer"
	"agentdeck/ui/reflow"
)

var update = flag.Bool("update", false, "rewrite the golden pages")

// bench is an inbox on a fake clock, and its source.
type bench struct {
	Source
	t     *testing.T
	m     *model
	shows session.Peek
	asked []string
	left  bool
}

func (b *bench) Do(_ context.Context, in session.Intent) (session.Result, error) {
	b.asked = append(b.asked, strings.TrimSpace(fmt.Sprint(in.Op, " ", in.Target, " ", protocol.IntentOf(in).Text)))
	return session.Result{Message: message.Plain("Snoozed")}, nil
}

func (b *bench) Answer(_ context.Context, a session.Answer) (session.Option, error) {
	b.asked = append(b.asked, fmt.Sprint(a.Session, " ", a.Fingerprint, " ", a.Option))
	return b.shows.Pick(a)
}

func (b *bench) Peek(context.Context, string) (session.Peek, error) { return b.shows, nil }

func onBench(t *testing.T, test func(*bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t}
		b.m = &model{ctx: t.Context(), source: b, Options: Options{Snooze: time.Hour}, width: 72, height: 14}
		test(b)
	})
}

// send delivers a message, and whatever comes of that with no time passing.
func (b *bench) send(msg tea.Msg) {
	_, cmd := b.m.Update(msg)
	if _, pressed := msg.(tea.KeyPressMsg); cmd == nil || !pressed && !b.m.busy && !leaves(msg) || b.early(msg) {
		return
	}
	next := cmd()
	if _, b.left = next.(tea.QuitMsg); !b.left {
		b.send(next)
	}
}

func leaves(msg tea.Msg) bool {
	a, ok := msg.(acted)
	return ok && a.leave
}

// early reports whether msg was a digit that only started a timer.
func (b *bench) early(msg tea.Msg) bool {
	key, ok := msg.(tea.KeyPressMsg)
	return ok && key.Code >= '1' && key.Code <= '9' && !b.m.busy
}

func (b *bench) press(keys string) {
	for _, key := range keys {
		b.send(tea.KeyPressMsg{Code: key})
	}
}

// show has the view's next look find a dialog.
func (b *bench) show(peek session.Peek) {
	b.shows = peek
	b.send(b.m.peek(b.m.view)())
}

func (b *bench) wants(asked ...string) {
	b.t.Helper()
	if diff := cmp.Diff(asked, b.asked); diff != "" {
		b.t.Error(diff, b.page())
	}
	b.asked = nil
}

func (b *bench) page() string { return ansi.Strip(b.m.View().Content) }

// waiting has an alert for each of the sessions, in order.
func (b *bench) waiting(sessions ...session.Session) {
	s := session.Snapshot{Sessions: sessions}
	for _, x := range sessions {
		if x.State.Alerts() && x.Snoozed.IsZero() {
			s.Alerts = append(s.Alerts, session.Alert{Session: x.ID, Kind: x.State, Since: x.Since})
		}
	}
	b.send(statusChanged{snapshot: s})
}

func agent(id string, state session.State, title string, age time.Duration) session.Session {
	return session.Session{ID: id, State: state, Facts: session.Facts{Title: title}, Since: time.Now().Add(-age)}
}

func crowd() []session.Session {
	all := []session.Session{
		agent("robo-1", session.NeedsApproval, "fix login", 20*time.Minute),
		agent("robo-12@build", session.NeedsApproval, "修复购物车结算时的舍入错误，并且补上所有缺少的回归测试", 45*time.Second),
		agent("bot-2", session.NeedsInput, "shop", 3*time.Minute),
		agent("bot-3", session.Error, "api", 2*time.Hour),
		agent("bot-4", session.Done, "write the release notes", time.Minute),
		agent("bot-5", session.Done, "docs", time.Minute),
	}
	all[0].Activity, all[1].Activity, all[2].Asks, all[5].Snoozed = "Bash", "Edit", true, time.Now().Add(time.Hour)
	return all
}

func dialog(command string) session.Peek {
	framed := func(text string) string { return "│ " + fill(text, 96) + " │\n" }
	return session.Peek{
		Text: "> tidy up\n\n\n\n╭" + strings.Repeat("─", 98) + "╮\n" + framed("$ "+command) + framed("") + framed("❯ 1. Yes") +
			framed("  2. Yes, and never ask again for this folder") + framed("  3. No") + "╰" + strings.Repeat("─", 98) + "╯",
		Options:     []session.Option{{Label: "Yes"}, {Label: "Yes, and never ask again for this folder"}, {Label: "No"}},
		Fingerprint: command,
		Top:         4,
	}
}

func TestEnterJumpsToTheSessionThatWasChosenAndLeaves(t *testing.T) {
	onBench(t, func(b *bench) {
		all := crowd()
		b.waiting(all[3:]...)
		b.press("j")
		b.waiting(all...)
		b.press("\ris")
		b.wants()
		time.Sleep(answer.Settle)
		b.press("is")
		b.wants("ignore bot-4", "snooze bot-4 1h0m0s")
		if b.press("\r"); !b.left {
			b.t.Error("it stayed open")
		}
		b.wants("focus bot-4")
	})
}

func TestADigitAnswersOnlyWhatHasBeenOnShow(t *testing.T) {
	onBench(t, func(b *bench) {
		b.shows = dialog("ls")
		b.waiting(crowd()...)
		time.Sleep(answer.Settle)
		b.press("1 1")
		b.wants()
		time.Sleep(answer.Settle)
		b.show(dialog("rm"))
		for range 100 { // held down
			b.press("1")
			time.Sleep(answer.Settle / 10)
		}
		b.wants()
		time.Sleep(answer.Settle)
		b.press("433")
		b.wants("robo-1 rm 3")

		time.Sleep(answer.Settle)
		b.send(tea.WindowSizeMsg{Width: 72, Height: 6})
		b.press("1")
		b.wants()
	})
}

func TestADigitAnswersOnlyOnceEveryRowHasBeenOnShow(t *testing.T) {
	long := strings.Repeat("and so on ", 200)
	question := session.Peek{Question: true, Fingerprint: "q", Text: long, Options: dialog("").Options}
	screen := dialog("ls")
	screen.Text = strings.Replace(screen.Text, "ls", long, 1)
	for _, tall := range []session.Peek{screen, question} {
		onBench(t, func(b *bench) {
			readAll := "G" + strings.Repeat("k", 40)
			try := func(keys string, asked ...string) {
				b.t.Helper()
				b.press(keys)
				time.Sleep(answer.Settle)
				b.press("1")
				b.wants(asked...)
			}
			b.shows = tall
			b.waiting(crowd()...)
			try(" ")
			try("gG") // the middle was skipped
			try(readAll, "robo-1 "+tall.Fingerprint+" 1")

			tall.Fingerprint = "another"
			b.show(tall)
			try("")
			b.press(readAll)
			b.send(tea.WindowSizeMsg{Width: 90, Height: 14}) // its rows are others now
			try("")
			try(readAll, "robo-1 another 1")
		})
	}
}

func TestWhatIsAboveADialogNeedNotBeRead(t *testing.T) {
	onBench(t, func(b *bench) {
		b.shows = dialog("ls")
		b.shows.Text, b.shows.Top = strings.Repeat("earlier\n", 30)+b.shows.Text, 30+b.shows.Top
		b.waiting(crowd()...)
		b.press(" ")
		time.Sleep(answer.Settle)
		b.press("1")
		b.wants("robo-1 ls 1")
	})
}

func TestAViewClosesWithItsAlert(t *testing.T) {
	onBench(t, func(b *bench) {
		b.shows = dialog("ls")
		b.waiting(crowd()...)
		b.press(" ")
		late := b.m.peek(b.m.view)()
		time.Sleep(answer.Settle)
		b.waiting(crowd()[1:]...)
		b.press("1\r")
		b.shows = session.Peek{Text: "another"}
		b.press(" ")
		b.send(late)
		time.Sleep(answer.Settle)
		b.press("1")
		b.wants()
	})
}

var scenes = []struct {
	name string
	set  func(*bench)
}{
	{"not running", func(b *bench) { b.send(statusChanged{err: errors.New("AgentDeck is not running")}) }},
	{"empty", func(b *bench) { b.waiting(agent("robo-1", session.Running, "", 0)) }},
	{"list", func(b *bench) { b.waiting(crowd()...) }},
	{"screen", func(b *bench) {
		b.shows = dialog("rm -rf build && git commit -am '清理构建目录' && git push --force origin main")
		b.waiting(crowd()...)
		b.press(" ")
	}},
	{"question", func(b *bench) {
		b.shows = session.Peek{Question: true, Fingerprint: "q", Text: "Which database should the tests use?", Options: []session.Option{
			{Label: "SQLite, which is quick and needs no server"}, {Label: "和生产环境一样的 Postgres"},
		}}
		b.waiting(crowd()...)
		b.press("jj\r")
	}},
}

func TestPages(t *testing.T) {
	var pages strings.Builder
	for _, scene := range scenes {
		onBench(t, func(b *bench) {
			scene.set(b)
			time.Sleep(answer.Settle)
			for _, size := range []tea.WindowSizeMsg{{Width: 72, Height: 14}, {Width: 36, Height: 12}} {
				b.send(size)
				fmt.Fprintf(&pages, "== %s, %d×%d\n", scene.name, size.Width, size.Height)
				for row := range strings.SplitSeq(b.page(), "\n") {
					fmt.Fprintln(&pages, strings.TrimRight(row, " "))
				}
			}
		})
	}
	const golden = "testdata/pages.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(pages.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if diff := cmp.Diff(string(want), pages.String()); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestEveryPageFitsAnySize(t *testing.T) {
	for _, scene := range scenes {
		onBench(t, func(b *bench) {
			scene.set(b)
			for _, width := range []int{2, 3, 7, 21, 59, 60, 200} {
				for _, height := range []int{1, 2, 5, 9, 50} {
					b.send(tea.WindowSizeMsg{Width: width, Height: height})
					for _, key := range "gG" {
						b.press(string(key))
						rows := strings.Split(b.page(), "\n")
						for _, row := range rows {
							if cells(row) > width || len(rows) > height {
								b.t.Fatalf("%s overflows %d×%d:\n%s", scene.name, width, height, b.page())
							}
						}
					}
				}
			}
		})
	}
}

func TestANarrowScreenLosesNoWord(t *testing.T) {
	screen := dialog("echo 清理构建目录 " + strings.Repeat("x", 50) + " -- end").Text
	letters := strings.NewReplacer(" ", "", "\n", "", "─", "", "│", "")
	for width := leastColumns; width < 110; width++ {
		rows := reflow.Fit(screen, width)
		for i, row := range rows {
			rows[i] = cut(row, width)
		}
		if got := strings.Join(rows, "\n"); letters.Replace(got) != letters.Replace(screen) {
			t.Fatalf("at %d columns:\n%s", width, got)
		}
	}
}

func TestTheRowOfALimitCountsTheOthersThatItStopped(t *testing.T) {
	onBench(t, func(b *bench) {
		first, second := agent("bot-1", session.Error, "api", time.Minute), agent("bot-2", session.Error, "docs", time.Minute)
		first.Reason, second.Reason = session.ReasonLimit, session.ReasonLimit
		alerts := []session.Alert{{Session: first.ID, Kind: session.Error, Since: first.Since}}
		b.send(statusChanged{snapshot: session.Snapshot{Sessions: []session.Session{first, second}, Alerts: alerts}})
		if page := b.page(); !strings.Contains(page, "api · and 1 more") {
			t.Errorf("the page is:\n%s", page)
		}
	})
}
