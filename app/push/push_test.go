package push

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/attention"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

func newLedger(entries map[string]attention.Entry) *attention.Ledger {
	return attention.NewLedger(entries, func(map[string]attention.Entry) {})
}

// story plays on a fake clock, and returns when each try was made, as in "a-1 1m0s".
func story(t *testing.T, failure error, play func(c *coordinator.Coordinator, enter func(pid int, s session.State, stay time.Duration))) (tries string) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()
		c := coordinator.New(coordinator.Memory{}, nil)
		began := time.Now().Add(time.Second)
		p := pusher{ledger: newLedger(nil), send: func(_ context.Context, e event) error {
			tries += fmt.Sprint(e.Session, " ", time.Since(began), ";")
			return failure
		}}
		running.Go(func() { c.Run(ctx) })
		running.Go(func() { p.run(ctx, c) })
		time.Sleep(time.Second)
		play(c, func(pid int, s session.State, stay time.Duration) {
			c.Post(session.Update{
				Key: session.Key{Host: session.Local, PID: pid}, Place: &session.Place{Provider: "a"},
				Claims: []session.Claim{{Source: session.Report, States: session.SetOf(s), At: time.Now()}},
			})
			time.Sleep(stay)
		})
		time.Sleep(24 * time.Hour)
	})
	return tries
}

func TestOnlyWhatIsStillBlockedIsPushedAndOnce(t *testing.T) {
	got := story(t, nil, func(c *coordinator.Coordinator, enter func(int, session.State, time.Duration)) {
		enter(1, session.NeedsApproval, 59*time.Second)
		enter(1, session.Running, time.Second)
		enter(1, session.Done, 9*time.Minute)
		enter(1, session.NeedsInput, 2*time.Minute)
		_ = c.Focused("a-1", nil) // its reminder is no new event
		enter(2, session.NeedsInput, time.Second)
		_, _ = c.Mute("a-2")
	})
	if got != "a-1 11m0s;" {
		t.Error(got)
	}
}

func TestAReconnectionRepeatsNoPush(t *testing.T) {
	got := story(t, nil, func(c *coordinator.Coordinator, _ func(int, session.State, time.Duration)) {
		asking := &session.Snapshot{
			Sessions: []session.Session{{ID: "a-1", State: session.NeedsInput}},
			Alerts:   []session.Alert{{Session: "a-1", Kind: session.NeedsInput, Since: time.Now(), Ring: time.Now()}},
		}
		c.AddHost("build")
		_ = c.Merge("build", new(session.Snapshot), 0)
		for range 3 {
			_ = c.Merge("build", asking, 0)
			time.Sleep(2 * time.Minute)
			c.SetHostOffline("build", time.Now(), errors.New("cut"))
			time.Sleep(time.Minute)
		}
	})
	if got != "a-1@build 1m0s;" {
		t.Error(got)
	}
}

func TestAPushIsTriedWhileItsAlertStandsAndKeepsTheServicesHold(t *testing.T) {
	down := errors.New("down")
	var everyMinute strings.Builder
	for minute := range 19 {
		fmt.Fprintf(&everyMinute, "a-1 %dm35s;", minute+1)
	}
	for want, failure := range map[string]error{
		"a-1 1m0s;a-1 1m5s;" + everyMinute.String(): temporaryError{error: down},
		"a-1 1m0s;a-1 11m0s;":                       temporaryError{error: down, hold: 10 * time.Minute},
		"a-1 1m0s;a-1 16m0s;":                       down,
	} {
		got := story(t, failure, func(_ *coordinator.Coordinator, enter func(int, session.State, time.Duration)) {
			enter(1, session.NeedsApproval, 20*time.Minute)
			enter(1, session.Running, 0)
		})
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARefusalSaysWhetherToRetryAndRepeatsNoSecret(t *testing.T) {
	const never = -1
	for _, c := range []struct {
		status      int
		after, body string
		hold        time.Duration
	}{
		{401, "", "SECRET", never}, {307, "", "", never}, {503, "", "", 0}, {429, "90", "", 90 * time.Second},
		{429, "", `{"code":42901}`, rateLimitHold}, {429, "", `{"code":42908}`, quotaHold},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", c.after)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		to := config.Push{Webhook: server.URL + "/SECRET", Token: "SECRET"}
		err := Test(t.Context(), to)
		temporary, retried := errors.AsType[temporaryError](err)
		if retried != (c.hold != never) || retried && temporary.hold != c.hold || !strings.Contains(fmt.Sprint(err), fmt.Sprint(c.status)) {
			t.Errorf("%+v gave %#v", c, err)
		}
		server.Close()
		if both := errors.Join(err, Test(t.Context(), to)); strings.Contains(both.Error(), "SECRET") {
			t.Error(both)
		}
	}
}

func TestARestartLosesNoPushAndRepeatsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		long, lately := time.Now().Add(-time.Hour), time.Now().Add(-20*time.Second)
		p := pusher{ledger: newLedger(map[string]attention.Entry{"sent-1": {Since: long, Ring: long}})}
		s := new(session.Snapshot)
		for id, since := range map[string]time.Time{"sent-1": long, "missed-1": long, "early-1": lately} { // as after a restart, none rings
			s.Sessions = append(s.Sessions, session.Session{ID: id})
			s.Alerts = append(s.Alerts, session.Alert{Session: id, Kind: session.NeedsInput, Since: since})
		}
		first := p.next(s)
		if len(p.jobs) != 2 || first.Session != "missed-1" || first.due.After(time.Now()) || time.Until(p.jobs["early-1"].due) != 40*time.Second {
			t.Errorf("of the jobs %v, the first is %+v", p.jobs, first)
		}
	})
}

func TestAClockSetBackNeitherDelaysNorRepeatsAPush(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := pusher{ledger: newLedger(nil)}
		ahead := time.Now().Add(time.Hour) // it rang just before the step
		s := &session.Snapshot{
			Sessions: []session.Session{{ID: "a-1"}},
			Alerts:   []session.Alert{{Session: "a-1", Kind: session.NeedsInput, Since: ahead, Ring: ahead}},
		}
		j := p.next(s)
		if time.Until(j.due) != p.Wait() {
			t.Errorf("it is due in %v", time.Until(j.due))
		}
		p.ledger.Settle(j.Notice)
		s.Alerts[0].Since = time.Now()
		if p.next(s) != nil {
			t.Error("it is due again")
		}
	})
}

func TestAWebhookSuitsAChatAndPingsNobody(t *testing.T) {
	e := event{Session: "a-1@build", Title: "<!channel> @everyone `x` R&D", Message: "a-1@build needs input"}
	data, err := json.Marshal(e.webhookBody())
	var got struct {
		Session, Title, Text, Content string
		Mentions                      json.RawMessage `json:"allowed_mentions"`
	}
	if err := errors.Join(err, json.Unmarshal(data, &got)); err != nil {
		t.Fatal(err)
	}
	if got.Session != e.Session || got.Title != e.Title || string(got.Mentions) != `{"parse":[]}` ||
		got.Text != "a-1@build needs input: `&lt;!channel&gt; @\u200beveryone 'x' R&amp;D`" ||
		got.Content != "a-1@build needs input: `<!channel> @\u200beveryone 'x' R&D`" {
		t.Errorf("the body is %s", data)
	}
}
