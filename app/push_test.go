//go:build unix

package app

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"agentdeck/app/doctor"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func TestAnAlertReachesAWebhookAndACommandPastATargetThatHangs(t *testing.T) {
	u := newUser(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch r.URL.Path {
		case "/hangs":
			<-r.Context().Done()
		case "/SECRET-refuses":
			http.Error(w, r.Header.Get("Authorization"), http.StatusForbidden)
		default:
			u.Append("hooked", append([]byte(r.Header.Get("Authorization")), body...))
		}
	}))
	t.Cleanup(server.Close)
	u.Write("my token", []byte("\ufeffSECRET-1\r\n"))
	u.Env = append(u.Env, "TOKEN=SECRET-2")
	const command = "[push.run]\ndelay = '0s'\ncommand = ['sh', '-c', 'echo \"$AGENTDECK_MESSAGE: $AGENTDECK_FOLDER\" >>~/ran']\n"
	u.Configure(command + strings.NewReplacer("URL", server.URL, "|", "\n").Replace(`
		[push.a]|delay = '0s'|webhook = 'URL/hangs'
		[push.b]|delay = '0s'|webhook = 'URL/ok'|token_file = '~/my token'
		[push.c]|delay = '0s'|webhook = 'URL/SECRET-refuses'|token_env = 'TOKEN'`))
	agent := u.StandIn(providertest.Options{Dir: u.Home + "/$(touch x) 店"})
	u.Daemon()
	u.Sees("claude-1:idle")
	agent.Set(session.NeedsApproval)
	u.Wait("both pushes", func() bool { return u.read("hooked") != "" && u.read("ran") != "" })
	const want = `Bearer SECRET-1{"event":"needs_approval","session":"claude-1","provider":"claude","host":"local"`
	if got := u.read("hooked"); !strings.HasPrefix(got, want) || strings.Contains(got, mockmodel.Marker) {
		t.Errorf("the webhook got %s", got)
	}
	if got := u.read("ran"); got != "claude-1 needs approval: $(touch x) 店\n" {
		t.Errorf("the command got %q", got)
	}
	u.seesProblem("push.c failed: the server answered 403 Forbidden; check the token")
	const state = ".local/state/agentdeck/agentdeck."
	if told := u.Run("status", "--json") + u.read(state+"log") + u.read(state+"db") + u.read(state+"db-wal"); strings.Contains(told, "SECRET") {
		t.Error("a secret is in the status, the log or the store")
	}

	u.Configure(strings.Replace(command, "echo", "echo unapproved", 1))
	_ = u.diagnosis("push", doctor.Warning, "waits for approval")
	u.Configure(command)
	if out, _, _ := u.Try("doctor", "--test-push"); !strings.HasSuffix(u.read("ran"), "店\nA test from AgentDeck: \n") {
		t.Errorf("the command got %q, and doctor said %s", u.read("ran"), out)
	}
}

func TestFaultWhatWasToldComesBack(t *testing.T) {
	u := newUser(t)
	u.Configure("[push.run]\ndelay = '0s'\ncommand = ['sh', '-c', 'echo told >>~/ran']\n")
	agent := u.StandIn(providertest.Options{})
	u.Daemon()
	u.Sees("claude-1:idle")
	agent.Set(session.NeedsApproval)
	const ledger = ".local/state/agentdeck/pushed-run.json"
	u.Wait("the push", func() bool {
		return u.read("ran") != "" && u.read(ledger) != "" && !strings.Contains(u.read(ledger), `"owed"`)
	})
	told := u.read(ledger)
	u.Must(os.Remove(u.StatePath("pushed-run.json")))
	u.Wait("the file to be back", func() bool { return u.read(ledger) == told })
}
