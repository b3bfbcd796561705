//go:build e2e && linux

package e2e

import (
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func TestABlockedSessionReachesARealNtfy(t *testing.T) {
	r := newRig(t)
	r.Need("ntfy")
	ntfy, err := exec.LookPath("ntfy")
	r.Must(err)
	port := r.freePort()
	topic, config := "http://127.0.0.1:"+port+"/deck", r.Home+"/ntfy.yml"
	r.Write("ntfy.yml", []byte("listen-http: 127.0.0.1:"+port+"\nauth-file: "+r.Home+"/users.db\nauth-default-access: read-only\nvisitor-message-daily-limit: 2\n"))
	r.awaitPort(port, r.SpawnProgram(ntfy, "serve", "--config", config))
	admin := func(args ...string) string {
		cmd := r.Command(ntfy, append([]string{args[0], "--config", config}, args[1:]...)...)
		cmd.Env = append(cmd.Env, "NTFY_PASSWORD=throwaway")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("ntfy %s: %v: %s", args, err, out)
		}
		return string(out)
	}
	admin("user", "add", "--role=admin", "ann")
	token := regexp.MustCompile(`tk_\w+`).FindString(admin("token", "add", "ann"))
	messages := func() string {
		resp, err := http.Get(topic + "/json?poll=1")
		r.Must(err)
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		r.Must(err)
		return string(body)
	}
	testPush := func(token, want string) {
		t.Helper()
		r.Write("token", []byte(token+"\n"))
		if out, _ := r.Command(r.Program, "doctor", "--test-push").CombinedOutput(); !strings.Contains(string(out), want) || strings.Contains(string(out), token) {
			t.Errorf("doctor printed no %q, or the token:\n%s", want, out)
		}
	}

	r.configure("[push.phone]\nntfy = '" + topic + "'\ntoken_file = '~/token'\ndelay = '1s'")
	agent := r.StandIn(providertest.Options{Dir: r.Home + "/商店"})
	r.StartApp("daemon")
	testPush("tk_"+strings.Repeat("x", 29), "401 Unauthorized; check the token")
	testPush(token, "a test was sent")
	agent.Set(session.NeedsApproval)
	r.Wait("the push", func() bool { return strings.Count(messages(), "\n") == 2 })
	if got := messages(); !strings.Contains(got, `"title":"claude-1 needs approval","message":"商店 · Bash","priority":4`) || strings.Contains(got, mockmodel.Marker) {
		t.Errorf("ntfy has %s", got)
	}
	testPush(token, "429 Too Many Requests")
}
