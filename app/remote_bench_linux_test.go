package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// BenchmarkLinkIdle counts what an idle link carries, through a stand-in ssh. All of it must be heartbeats.
func BenchmarkLinkIdle(b *testing.B) {
	u, far := &user{apptest.New(b, providertest.Build(b))}, &user{apptest.New(b, "")}
	far.Program = filepath.Join(far.Root, "bin", "agentdeck")
	u.Must(os.Symlink(u.Program, far.Program))
	far.Configure("")
	for _, state := range []session.State{session.Idle, session.Running, session.NeedsApproval} {
		far.StandIn(providertest.Options{}).Set(state)
	}
	far.Daemon()
	u.script("ssh", "tee -a ~/traffic | "+far.environment()+" agentdeck link | tee -a ~/traffic")
	u.Configure(hostTable("build"))
	u.Daemon()
	u.seesHost("build", "online")
	time.Sleep(5 * time.Second) // until their terminals count as quiet
	before := len(u.read("traffic"))
	for b.Loop() {
		time.Sleep(time.Minute)
	}
	traffic := u.read("traffic")[before:]
	lines := slices.Collect(strings.Lines(traffic))
	for _, line := range lines {
		if !strings.Contains(line, `"op":"beat"`) && !strings.Contains(line, `"ok":true,"value":"2`) {
			b.Errorf("not a heartbeat: %s", line)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(lines))/b.Elapsed().Minutes(), "lines/min")
	b.ReportMetric(float64(len(traffic))/b.Elapsed().Minutes(), "B/min")
}
