//go:build e2e && conformance && linux

package e2e

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/creack/pty"

	"agentdeck/app/self"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
)

// echoScript fills the screen many times over, and then sends each key back.
const echoScript = `seq -f 'line %g of a long reply, as wide as a line of prose tends to be' 20000; stty raw -echo; printf READY; exec cat`

// measureRelay has a relay, connected to a daemon, on a terminal of 120 by 40.
func measureRelay(b *testing.B, t *table) {
	r := newRig(b)
	r.StartApp("daemon")
	_, plain := r.startEcho("/bin/sh", "-c", echoScript)
	relay, relayed := r.startEcho(self.HookBeside(providertest.Build(b)), "run", "/bin/sh", "-c", echoScript)
	added := r.echoTime(relayed) - r.echoTime(plain)

	time.Sleep(3 * time.Second) // until it has given its memory back
	leader := proc.Children(relay)[0]
	t.add("agentdeck run",
		figure{unit: "ms added to an echo", got: added, target: 1, baseline: none},
		figure{unit: "% at rest", got: r.share(10*time.Second, relay, leader), target: 0.001, baseline: none},
		// The leader's file pages are the relay's.
		figure{unit: "MiB", got: r.mib(relay, "VmRSS") + r.mib(leader, "RssAnon"), target: 8, baseline: none})
}

func (r *rig) startEcho(program string, args ...string) (pid int, terminal *os.File) {
	cmd := r.Command(program, args...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 40})
	r.Must(err)
	r.T.Cleanup(func() {
		terminal.Close()
		_ = cmd.Wait() // it reports the hangup
	})
	var shown []byte
	for buffer := make([]byte, 64<<10); !bytes.HasSuffix(shown, []byte("READY")); {
		n, err := terminal.Read(buffer)
		r.Must(err)
		shown = append(shown, buffer[:n]...)
	}
	return cmd.Process.Pid, terminal
}

// echoTime returns the median time from a key to its echo, in ms, at a fast typist's pace.
func (r *rig) echoTime(terminal *os.File) float64 {
	var took []time.Duration
	key := []byte("x")
	for range 100 {
		time.Sleep(30 * time.Millisecond)
		began := time.Now()
		_, err := terminal.Write(key)
		r.Must(err)
		_, err = terminal.Read(key)
		r.Must(err)
		took = append(took, time.Since(began))
	}
	return percentile(took, 50)
}
