//go:build e2e && linux

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// rig runs the real binary in a throwaway home. [newDesktop] adds a display.
type rig struct {
	*providertest.Rig
	bin string
}

var binary = sync.OnceValues(func() (string, error) {
	if bin := os.Getenv("AGENTDECK_BIN"); bin != "" {
		return filepath.Abs(bin)
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(filepath.Dir(self), "agentdeck") // go test removes this folder
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "agentdeck").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build agentdeck: %w\n%s", err, out)
	}
	return bin, nil
})

func newRig(t testing.TB) *rig {
	t.Helper()
	bin, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{providertest.New(t), bin}
	// Left unset, this would default to the bus of whoever runs the tests.
	r.setenv("DBUS_SESSION_BUS_ADDRESS", r.busAddress())
	return r
}

func (r *rig) busAddress() string { return "unix:path=" + filepath.Join(r.Root, "run", "bus") }

// state is the path of one of AgentDeck's own files.
func (r *rig) state(name string) string { return filepath.Join(r.Home, ".local/state/agentdeck", name) }

func (r *rig) setenv(name, value string) { r.Env = append(r.Env, name+"="+value) }

func (r *rig) must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// need skips the test unless the programs are installed.
func (r *rig) need(programs ...string) {
	r.T.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			r.T.Skip("needs " + program)
		}
	}
}

// run runs a program to its end, and returns its output. Failure or a word on stderr fails the test.
func (r *rig) run(program string, args ...string) string {
	r.T.Helper()
	var stderr bytes.Buffer
	cmd := r.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		r.T.Fatalf("%s %s: %v: %s", filepath.Base(program), strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// process runs in the background until the test ends.
type process struct {
	pid    int
	output func() string // stdout and stderr so far
	ended  chan struct{}
	err    error // how it ended
}

func (r *rig) start(program string, args ...string) *process {
	r.T.Helper()
	log, err := os.CreateTemp(r.Root, "output")
	r.must(err)
	defer log.Close()
	cmd := r.Command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	r.must(cmd.Start())
	p := &process{pid: cmd.Process.Pid, ended: make(chan struct{}), output: func() string {
		text, _ := os.ReadFile(log.Name()) // it lasts as long as the rig
		return string(text)
	}}
	go func() {
		p.err = cmd.Wait()
		close(p.ended)
	}()
	r.T.Cleanup(p.stop)
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// stop lets the process tidy up, and then kills what is left of its group.
func (p *process) stop() {
	if !p.running() {
		return
	}
	_ = syscall.Kill(p.pid, syscall.SIGTERM)
	select {
	case <-p.ended:
	case <-time.After(10 * time.Second):
	}
	_ = syscall.Kill(-p.pid, syscall.SIGKILL)
	<-p.ended
}

// startApp starts agentdeck, and waits until it answers.
func (r *rig) startApp(args ...string) *process {
	r.T.Helper()
	app := r.start(r.bin, args...)
	r.T.Cleanup(func() {
		if r.T.Failed() {
			log, _ := os.ReadFile(r.state("agentdeck.log")) // there may be none
			r.T.Logf("agentdeck printed:\n%s\nand logged:\n%s", app.output(), log)
		}
	})
	r.Wait("agentdeck to answer", func() bool {
		if !app.running() {
			r.T.Fatalf("agentdeck ended: %v", app.err)
		}
		return r.Command(r.bin, "status").Run() == nil
	})
	return app
}

func (r *rig) status() (s deck.Status) {
	r.T.Helper()
	r.must(json.Unmarshal([]byte(r.run(r.bin, "status", "--json")), &s))
	return s
}

func (r *rig) logOnFailure(s *deck.Status) {
	if r.T.Failed() {
		r.T.Logf("the last status was %+v", *s)
	}
}

// await waits for a session to be in a state.
func (r *rig) await(id string, state session.State) {
	r.T.Helper()
	var s deck.Status
	defer r.logOnFailure(&s)
	r.Wait(id+" to be "+state.String(), func() bool {
		s = r.status()
		return s.Find(id) != nil && s.Find(id).State == state
	})
}

// awaitPage waits for a page, and then for the deck to take presses on it.
func (r *rig) awaitPage(page deck.Page, selected string) {
	r.T.Helper()
	var s deck.Status
	defer r.logOnFailure(&s)
	r.Wait(fmt.Sprintf("page %s with %q selected", page, selected), func() bool {
		s = r.status()
		return s.Page == page && (selected == "" || s.Selected == selected)
	})
	// The deck drops a press within 300 ms of a change that it made by itself.
	time.Sleep(350 * time.Millisecond)
}

// frame asks the Bridge for the picture.
func (r *rig) frame() screen.Frame {
	r.T.Helper()
	var bridge struct{ Address, Token string }
	text, err := os.ReadFile(r.state("bridge.json"))
	r.must(err)
	r.must(json.Unmarshal(text, &bridge))
	conn, err := net.Dial("tcp", bridge.Address)
	r.must(err)
	defer conn.Close()
	r.must(conn.SetDeadline(time.Now().Add(providertest.Patience)))
	_, err = fmt.Fprintf(conn, `{"token":%q,"op":"status"}`+"\n", bridge.Token)
	r.must(err)
	var answer struct{ Frame []byte }
	r.must(json.NewDecoder(bufio.NewReader(conn)).Decode(&answer))
	if len(answer.Frame) != len(screen.Frame{}) {
		r.T.Fatalf("the Bridge gave a frame of %d bytes", len(answer.Frame))
	}
	return screen.Frame(answer.Frame)
}

// checkNoLeak fails if the word that is in every prompt is in AgentDeck's
// commands' output, its files, or the given texts.
func (r *rig) checkNoLeak(id string, texts map[string]string) {
	r.T.Helper()
	for _, command := range []string{"status", "status --json", "explain " + id, "explain --json " + id} {
		texts[command] = r.run(r.bin, strings.Fields(command)...)
	}
	files := 0
	r.must(filepath.WalkDir(r.state("."), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		texts[path] = string(content)
		files++
		return err
	}))
	if files == 0 {
		r.T.Error("found no store or log to search")
	}
	for where, text := range texts {
		if strings.Contains(strings.ToLower(text), mockmodel.Marker) {
			r.T.Errorf("conversation text is in %s", where)
		}
	}
}
