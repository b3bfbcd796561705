package remote

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

type recorder struct {
	deck.Deck
	done []session.Intent
}

func (r *recorder) Do(_ context.Context, in session.Intent) (session.Result, error) {
	r.done = append(r.done, in)
	return session.Result{}, nil
}

func TestTheFarEndDoesOnlyTimelyIntentsAboutItsOwnSessions(t *testing.T) {
	soon, stop := time.Now().Add(time.Hour), protocol.Intent{Op: session.OpInterrupt, Target: "a-1"}
	var d recorder
	for _, o := range []timedIntent{
		{stop, time.Now().Add(-time.Second)},
		{protocol.Intent{Op: session.OpInterrupt, Target: "a-1@further"}, soon},
		{protocol.Intent{Op: session.OpNew, Launch: session.Launch{Host: "further"}}, soon},
		{protocol.Intent{Op: session.OpFocus}, soon},
		{protocol.IntentOf(session.Prefer("start_at_login", true)), soon},
	} {
		if _, err := doForLink(t.Context(), &d, o); err == nil {
			t.Errorf("did %+v", o)
		}
	}
	if _, err := doForLink(t.Context(), &d, timedIntent{stop, soon}); err != nil || len(d.done) != 1 {
		t.Errorf("did %v: %v", d.done, err)
	}
}

func TestOnlyAHostsOwnSessionsTravel(t *testing.T) {
	own := localSessions(deck.Status{Selected: "a-1@further", Snapshot: session.Snapshot{
		Sessions: []session.Session{{ID: "a-1", Key: session.Key{Host: session.Local}}, {ID: "a-1@further", Key: session.Key{Host: "further"}}},
		Alerts:   []session.Alert{{Session: "a-1@further"}, {Session: "a-1"}},
		Hosts:    []session.Host{{Name: "further"}}, Problems: []message.Message{message.Plain("further")},
	}})
	if len(own.Sessions) != 1 || len(own.Alerts) != 1 || own.Alerts[0].Session != "a-1" || own.Hosts != nil || own.Problems != nil || own.Selected != "" {
		t.Errorf("sent %+v", own)
	}
}

func TestByDefaultSilenceEndsALinkWithin45Seconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, disconnect := context.WithCancelCause(t.Context())
		answers, heard := 10, time.Now()
		keepAlive(ctx, config.Host{}.SilenceLimit(), func() error {
			if answers--; answers < 0 {
				<-ctx.Done()
				return errors.New("cut")
			}
			heard = time.Now()
			return nil
		}, disconnect)
		if cause := context.Cause(ctx); answers >= 0 || time.Since(heard) > 45*time.Second || !lastHeard(cause).Equal(heard) {
			t.Errorf("%v, after %v of silence and with %d answers left", cause, time.Since(heard), answers)
		}
	})
}

func TestConnectTakesOnlyLoopback(t *testing.T) {
	for text, want := range map[string]string{
		"8766": "127.0.0.1:8766", "LocalHost:1": "127.0.0.1:1", "[::1]:9": "[::1]:9", "127.0.0.2:9": "127.0.0.2:9",
		"0.0.0.0:9": "", "192.0.2.1:9": "", "localhost.example:9": "", "build": "", "127.0.0.1": "", "0": "", "": "",
	} {
		if got, err := ParseAddress(text); want == "" && (err == nil || !strings.Contains(err.Error(), "ssh -L")) || want != "" && (err != nil || got.String() != want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestAnotherMissingProgramIsNotTakenForAgentDeck(t *testing.T) {
	const said = ".bashrc: nvm: command not found\nclient_loop: send disconnect: Broken pipe"
	if err := diagnose(config.Host{SSH: "build"}, said); err.Error() != "client_loop: send disconnect: Broken pipe" {
		t.Error(err)
	}
}

func TestAShellsComplaintRepeatsNoSecret(t *testing.T) {
	host := config.Host{SSH: "build", Command: "KEY='SECRET1 agentdeck"}
	if err := diagnose(host, "fish: Unexpected end of string: KEY='SECRET1 agentdeck link"); strings.Contains(err.Error(), "SECRET") {
		t.Error(err)
	}
}
