package fan

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/queue"
	"agentdeck/app/sessionlock"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

const prompt = "fix the 登录 test"

// fixture is a real coordinator, queue and registry around one scripted agent.
type fixture struct {
	*testing.T
	*queue.Queue
	locks *sessionlock.Locks
	root  string
	deck  *coordinator.Coordinator
	fans  *Registry
	stop  func()
	fan   protocol.Fan

	mu      sync.Mutex // guards the rest
	dead    bool
	covered bool // by a screen that takes no prompt
	got     []string
}

// agentKey is no process's.
var agentKey = session.Key{Host: session.Local, PID: 1 << 30, Start: 1}

// withFixture runs a test on a released fan of one, whose agent shows nothing yet.
func withFixture(t *testing.T, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		b := &fixture{T: t, root: t.TempDir()}
		b.boot()
		defer func() { b.stop() }()
		var err error
		b.fan, err = b.fans.Open(t.Context(), protocol.FanPlan{Repo: "/shop/.git", Starters: []string{"robo"}, Prompt: prompt + "\r\n"}, 1)
		b.must(err)
		b.must(b.fans.Start(t.Context(), protocol.AttemptStart{FanRef: b.fan.Ref(1)}, session.ThePerson()))
		_, err = b.fans.Release(b.fan.Ref(0))
		b.must(err)
		synctest.Wait()
		test(b)
	})
}

func (b *fixture) boot() {
	ctx, cancel := context.WithCancel(b.Context())
	b.deck = coordinator.New(coordinator.Memory{}, nil)
	b.locks = sessionlock.New(b.deck.Session)
	b.Queue = queue.New(queue.Options{Dir: filepath.Join(b.root, "queue"), Deck: b.deck, Locks: b.locks, Sender: b})
	var group sync.WaitGroup
	group.Go(func() { b.deck.Run(ctx) })
	if b.fan.Name != "" && b.Alive(agentKey) {
		b.list()
	}
	b.fans = NewRegistry(filepath.Join(b.root, "fans"), b.deck, b)
	group.Go(func() { b.Queue.Run(ctx) })
	group.Go(func() { b.fans.Run(ctx) })
	b.stop = func() {
		cancel()
		group.Wait()
	}
	synctest.Wait()
}

func (b *fixture) restart() {
	b.stop()
	b.boot()
}

func (b *fixture) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *fixture) set(flag *bool, to bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*flag = to
}

func (b *fixture) list() {
	place := session.Place{Provider: "robo", Dir: b.fan.Attempts[0].Dir, Pane: "%1", Can: []session.Op{session.OpQueue}}
	b.deck.Post(session.Update{Key: agentKey, Place: &place})
	b.deck.Flush()
}

func (b *fixture) post(u session.Update) {
	time.Sleep(time.Millisecond) // the clock would stand still between a state and what is done about it
	u.Key = agentKey
	b.deck.Post(u)
	time.Sleep(2 * time.Second) // longer than the queue rests between tries
	synctest.Wait()
}

// rest shows a prompt, for long enough to be believed.
func (b *fixture) rest() {
	b.post(screen(session.Idle))
	time.Sleep(session.SettleFor)
	synctest.Wait()
}

func screen(state session.State) session.Update {
	return session.Update{Claims: []session.Claim{{Source: session.Screen, States: session.SetOf(state), At: time.Now()}}}
}

func (b *fixture) CheckLaunch(context.Context, session.Launch, string) error { return nil }
func (b *fixture) Runs(int) bool                                             { return true }
func (b *fixture) Windows(string) []func()                                   { return nil }
func (b *fixture) CheckPrompt(*session.Session, string) error                { return nil }
func (b *fixture) CloseSession(context.Context, string) error                { return errors.ErrUnsupported }

func (b *fixture) Start(context.Context, session.Launch) error {
	b.list()
	return nil
}

func (b *fixture) Enqueue(ctx context.Context, id, text string, clearFirst bool) error {
	return b.locks.With(ctx, id, func(s *session.Session) error {
		if clearFirst {
			if _, err := b.Clear(s); err != nil {
				return err
			}
		}
		_, err := b.Add(ctx, s, text)
		return err
	})
}

func (b *fixture) Alive(key session.Key) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return key == agentKey && !b.dead
}

func (b *fixture) Send(_ context.Context, _ *session.Session, _ func() session.State, text string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.covered {
		return provider.ErrUntouched
	}
	b.got = append(b.got, text)
	u := screen(session.Running)
	u.Key = agentKey
	b.deck.Post(u)
	return nil
}

func (b *fixture) attempt() protocol.Attempt { return b.fans.List(b.fan.Repo)[0].Attempts[0] }

// given checks that the prompt has arrived once, and is kept no longer.
func (b *fixture) given() {
	b.Helper()
	stage := b.attempt().Prompt
	record, err := os.ReadFile(filepath.Join(b.fan.Attempts[0].Dir, "..", recordFile))
	b.must(err)
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Equal(b.got, []string{prompt}) || stage != protocol.PromptGiven || strings.Contains(string(record), prompt) {
		b.Errorf("the agent got %q, and the record is %s", b.got, record)
	}
}

func (b *fixture) shows(alerts, problems int) {
	b.Helper()
	synctest.Wait()
	if s := b.deck.Status(); len(s.Alerts) != alerts || len(s.Problems) != problems {
		b.Errorf("want %d alerts and %d problems, got %+v and %q", alerts, problems, s.Alerts, s.Problems)
	}
}

func TestThePromptOutlastsATrustScreenAndRestartsAndArrivesOnce(t *testing.T) {
	withFixture(t, func(b *fixture) {
		b.post(screen(session.NeedsApproval))
		time.Sleep(time.Hour)
		b.shows(1, 0)
		b.restart()
		b.rest()
		b.given()
		b.restart()
		b.post(screen(session.Done))
		b.given()
	})
}

func TestThePromptArrivesAfterATrustScreenThatCameLate(t *testing.T) {
	withFixture(t, func(b *fixture) {
		b.set(&b.covered, true)
		b.rest()
		b.post(screen(session.NeedsApproval))
		b.restart()
		b.set(&b.covered, false)
		b.rest()
		b.given()
	})
}

func TestAPromptThatShowsWhileTheCLILoadsIsNotTypedInto(t *testing.T) {
	withFixture(t, func(b *fixture) {
		for _, state := range []session.State{session.Idle, session.Idle, session.NeedsApproval, session.Idle} {
			b.post(screen(state))
		}
		if stage := b.attempt().Prompt; stage != protocol.PromptWaiting {
			t.Errorf("the prompt is %s", stage)
		}
		b.post(session.Update{Claims: []session.Claim{{Source: session.Report, States: session.AtRest}}})
		if stage := b.attempt().Prompt; stage == protocol.PromptWaiting {
			t.Error("the prompt still waits, though the CLI itself says that it is at rest")
		}
	})
}

func TestAnUnknownScreenAlertsAfter30SecondsUntilItGoes(t *testing.T) {
	withFixture(t, func(b *fixture) {
		for range 2 { // a second one may follow a screen that a rule knows
			time.Sleep(stuckAfter - 3*time.Second)
			b.shows(0, 0)
			time.Sleep(3 * time.Second)
			b.shows(1, 0)
			if a := b.deck.Status().Alerts[0]; a.Kind != session.NeedsInput || a.Ring.IsZero() {
				t.Errorf("the alert is %+v", a)
			}
			b.post(screen(session.NeedsApproval))
			b.post(session.Update{Claims: []session.Claim{{Source: session.Screen, States: session.Unblocked, At: time.Now()}}})
		}
		time.Sleep(time.Hour)
		b.shows(1, 0)
		b.rest()
		b.shows(0, 0)
		b.given()
	})
}

func TestAnAgentAtRestThatTakesNoPromptIsToldOfUntilItDoes(t *testing.T) {
	withFixture(t, func(b *fixture) {
		b.set(&b.covered, true)
		b.rest()
		time.Sleep(stuckAfter)
		b.shows(0, 1)
		b.set(&b.covered, false)
		b.post(session.Update{})
		b.shows(0, 0)
		b.given()
	})
}

func TestNumbersOutliveTheAgentAndSayWhenTheyMayBeShort(t *testing.T) {
	for _, watched := range []bool{true, false} {
		withFixture(t, func(b *fixture) {
			b.rest()
			if n := b.attempt().Numbers; n != (protocol.Numbers{}) {
				t.Errorf("before any were given, the numbers are %+v", n)
			}
			b.post(session.Update{Facts: &session.Facts{Model: "m", Tokens: &session.Tokens{Input: 7}}})
			b.post(session.Update{Facts: &session.Facts{}})
			if watched {
				b.set(&b.dead, true)
				b.post(session.Update{Gone: true})
			}
			b.stop()
			b.set(&b.dead, true)
			b.boot()
			if a := b.attempt(); !a.Ended || a.Tokens == nil || a.Tokens.Input != 7 || a.CostUSD != nil || a.Partial == watched {
				t.Errorf("watched: %v; got %+v", watched, a)
			}
		})
	}
}

func TestThePromptGoesWithAnAgentThatNeverTookIt(t *testing.T) {
	withFixture(t, func(b *fixture) {
		path := filepath.Join(b.fan.Attempts[0].Dir, "..", recordFile)
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the record: %v, %v", info, err)
		}
		b.set(&b.dead, true)
		b.post(session.Update{Gone: true})
		time.Sleep(time.Hour)
		b.shows(0, 0)
		if record, err := os.ReadFile(path); err != nil || strings.Contains(string(record), prompt) {
			t.Errorf("the record is %s, %v", record, err)
		}
	})
}

func TestATaskInTheFolderIsNotTakenForTheAgent(t *testing.T) {
	withFixture(t, func(b *fixture) {
		b.post(session.Update{Gone: true}) // but alive, as just after a restart
		task := session.Key{Host: session.Local, PID: agentKey.PID + 1}
		b.deck.Post(session.Update{Key: task, Place: &session.Place{Provider: "robo", Dir: b.fan.Attempts[0].Dir, Task: "side"}})
		b.deck.Flush()
		synctest.Wait()
		b.list()
		b.rest()
		b.given()
	})
}

func TestAFanWhoseReleaseCannotBeKeptCanStillBeUndone(t *testing.T) {
	withFixture(t, func(b *fixture) {
		var err error
		b.fan, err = b.fans.Open(t.Context(), protocol.FanPlan{Repo: "/other/.git", Starters: []string{"robo"}, Prompt: prompt}, 1)
		b.must(err)
		b.must(b.fans.Start(t.Context(), protocol.AttemptStart{FanRef: b.fan.Ref(1)}, session.ThePerson()))
		synctest.Wait()
		b.must(os.Mkdir(filepath.Join(b.fan.Attempts[0].Dir, "..", recordFile+".new"), 0o700))
		if _, err := b.fans.Release(b.fan.Ref(0)); err == nil || !strings.Contains(err.Error(), "cannot save the record") {
			t.Errorf("got %v", err)
		}
		b.must(b.fans.Forget(b.fan.Ref(0)))
	})
}

func TestARecordThatCouldNotBeSavedCatchesUp(t *testing.T) {
	withFixture(t, func(b *fixture) {
		b.rest()
		record := filepath.Join(b.fan.Attempts[0].Dir, "..", recordFile)
		b.must(errors.Join(os.Remove(record), os.Mkdir(record, 0o700)))
		b.post(session.Update{Facts: &session.Facts{Model: "large", Tokens: &session.Tokens{Input: 7}}})
		b.shows(0, 1)
		b.must(os.Remove(record))
		time.Sleep(time.Minute)
		b.shows(0, 0)
		if saved, err := os.ReadFile(record); err != nil || !strings.Contains(string(saved), "large") {
			t.Errorf("the record is %s (%v)", saved, err)
		}
	})
}

func TestAPromptThatFallsDueOnAFullDiskArrivesOnceThereIsRoom(t *testing.T) {
	for _, part := range []string{"record", "queue"} {
		withFixture(t, func(b *fixture) {
			obstacle := filepath.Join(b.root, "queue")
			if part == "record" {
				obstacle = filepath.Join(b.fan.Attempts[0].Dir, "..", recordFile+".new")
				b.must(os.Mkdir(obstacle, 0o700))
			} else {
				b.must(os.WriteFile(obstacle, nil, 0o600))
			}
			b.rest()
			time.Sleep(time.Minute)
			if problems := strings.Join(message.Texts(b.deck.Status().Problems), "\n"); !strings.Contains(problems, "has not received its prompt") {
				t.Errorf("with no room for the %s, the problems are %q", part, problems)
			}
			b.must(os.Remove(obstacle))
			time.Sleep(2 * longestRetry)
			b.shows(0, 0)
			b.given()
		})
	}
}
