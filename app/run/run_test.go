//go:build unix

package run

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	ptys "github.com/creack/pty"

	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal/relay/wire"
)

func relayed(t testing.TB, script string) *terminal {
	t.Helper()
	return openTerminal(t, "run", "sh", "-c", script)
}

func TestEveryByteOfOutputPassesUnchanged(t *testing.T) {
	want := make([]byte, 3*maxBacklog) // noise, and more than the picture keeps
	rand.Read(want)
	file := filepath.Join(t.TempDir(), "noise")
	if err := os.WriteFile(file, want, 0o600); err != nil {
		t.Fatal(err)
	}
	term := relayed(t, "stty raw -echo; cat "+file)
	if got := term.rest(); !bytes.Equal(got, want) {
		t.Errorf("got %d bytes that differ from the %d written", len(got), len(want))
	}
}

func TestEveryByteOfInputPassesUnchanged(t *testing.T) {
	want := []byte("\x1b[200~a paste\r\x1b[201~\x1b[<0;3;4M\x03\x1a\x04\x13\x11")
	for b := range 100 * 256 {
		want = append(want, byte(b))
	}
	term := relayed(t, "stty raw -echo -iexten; echo raw; head -c "+strconv.Itoa(len(want))+" >typed")
	term.await("raw")
	term.startCoordinator() // by then the relay has the real terminal raw too
	term.press(string(want))
	term.wait()
	if got, _ := os.ReadFile(filepath.Join(term.home, "typed")); !bytes.Equal(got, want) {
		t.Errorf("the program got %d bytes that differ from the %d typed", len(got), len(want))
	}
}

func TestTheProgramGetsWhatTheShellGave(t *testing.T) {
	show := `sh -c 'env | sort; stty -g; pwd; cat <&3; echo "$0 $1"; echo error >&2' name 'a  b' 3<file`
	term := openTerminal(t, "sh", "-c", `echo third >file; stty erase ^H; `+show+` 2>plain; echo =====; "$RELAY" run `+show+` 2>relayed
		cat plain relayed; stty -g >after`)
	plain, relayed, _ := strings.Cut(string(term.rest()), "=====\r\n")
	if want := plain + "error\r\nerror\r\n"; relayed != want {
		t.Errorf("under the relay:\n%s\nwant:\n%s", relayed, want)
	}
	if after, _ := os.ReadFile(filepath.Join(term.home, "after")); !strings.Contains(plain, strings.TrimSpace(string(after))+"\r") {
		t.Errorf("the terminal was left in the mode %s", after)
	}
}

func TestTheRelayEndsAsItsProgramDoes(t *testing.T) {
	for script, want := range map[string]string{
		"exit 0":        "exit status 0",
		"exit 42":       "exit status 42",
		"kill -INT $$":  "signal: interrupt",
		"kill -TERM $$": "signal: terminated",
		"kill -KILL $$": "signal: killed",
		"kill -ALRM $$": "exit status 142",
	} {
		if got := relayed(t, script).wait().String(); got != want {
			t.Errorf("%s: %s, want %s", script, got, want)
		}
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	term := openTerminal(t, "run", "no-such-agent")
	term.await(`cannot run "no-such-agent": no such program`)
	if code := term.wait().ExitCode(); code != exitNotFound {
		t.Errorf("exit code %d", code)
	}
}

func TestAScriptWithNoFirstLineRuns(t *testing.T) {
	term := openTerminal(t, "sh", "-c", `echo 'echo "ran $1"' >script; chmod +x script; "$RELAY" run ./script here; "$RELAY" run ./script piped | cat`)
	term.await("ran here")
	term.await("ran piped")
}

func TestWithNoTerminalTheRelayBecomesTheProgram(t *testing.T) {
	cmd := command(t, t.TempDir(), "run", "sh", "-c", "echo $$; cat; exit 3")
	cmd.Stdin = strings.NewReader("piped")
	out, _ := cmd.Output()
	if want := strconv.Itoa(cmd.Process.Pid) + "\npiped"; string(out) != want || cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %q and %s, want %q and code 3", out, cmd.ProcessState, want)
	}
}

func TestSignalsAndKeysReachTheProgram(t *testing.T) {
	term := relayed(t, `for s in INT QUIT TERM HUP USR1; do trap "echo got $s" $s; done; echo ready; while :; do sleep 0.05; done`)
	term.await("ready")
	term.startCoordinator()
	term.press("\x03")
	term.await("got INT")
	for name, sig := range map[string]syscall.Signal{"QUIT": syscall.SIGQUIT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "USR1": syscall.SIGUSR1} {
		if err := term.cmd.Process.Signal(sig); err != nil {
			t.Fatal(err)
		}
		term.await("got " + name)
	}
	_ = term.cmd.Process.Signal(syscall.SIGUSR2) // it has no trap for this one, and ends
	term.wait()
}

func TestAKilledRelayHangsUpOnItsProgram(t *testing.T) {
	term := relayed(t, `trap 'touch hungup; exit' HUP; echo ready; while :; do sleep 0.05; done`)
	term.await("ready")
	_ = term.cmd.Process.Kill()
	testwait.Until(t, "the hangup", func() bool {
		_, err := os.Stat(filepath.Join(term.home, "hungup"))
		return err == nil
	})
}

func TestAProgramThatTidiesItsClosedTerminalIsNotLeftStopped(t *testing.T) {
	term := relayed(t, `trap 'trap "" HUP; stty sane; sleep 1; kill -STOP $$; touch tidied; exit' HUP; echo ready; while :; do sleep 0.05; done 2>/dev/null`)
	term.await("ready")
	term.close()
	term.wait()
	testwait.Until(t, "the program to end", func() bool {
		_, err := os.Stat(filepath.Join(term.home, "tidied"))
		return err == nil
	})
}

func TestAHangupReachesAJobThatTheProgramPutInFront(t *testing.T) {
	term := relayed(t, `set -m; sh -c 'trap "touch hungup; exit" HUP; echo ready; for i in $(seq 600); do sleep 0.2; done'; true`)
	term.await("ready")
	if err := term.cmd.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	testwait.Until(t, "the hangup", func() bool {
		_, err := os.Stat(filepath.Join(term.home, "hungup"))
		return err == nil
	})
}

func TestWhatTheProgramLeavesRunningLivesOn(t *testing.T) {
	term := relayed(t, `(while [ ! -e go ]; do sleep 0.02; done; touch alive) & echo bye`)
	term.await("bye")
	term.wait()
	if err := os.WriteFile(filepath.Join(term.home, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	testwait.Until(t, "the process that was left", func() bool {
		_, err := os.Stat(filepath.Join(term.home, "alive"))
		return err == nil
	})
}

func TestAResizeReachesTheProgramAndThePicture(t *testing.T) {
	term := relayed(t, `trap 'stty size' WINCH; seq 9; printf 'foot '; while :; do sleep 0.05; done`)
	c := term.startCoordinator()
	c.awaitScreen("foot")
	if err := ptys.Setsize(term.master, &ptys.Winsize{Cols: 33, Rows: 5}); err != nil {
		t.Fatal(err)
	}
	term.await("5 33")
	screen := c.awaitScreen("foot 5 33")
	if got := screen.Text; screen.Width != 33 || got != "7\n8\n9\nfoot 5 33" {
		t.Errorf("%d columns of %q", screen.Width, got)
	}
}

func TestAProgramThatMissedAResizeIsMadeToDrawAgain(t *testing.T) {
	// Like most, it draws only for a size that differs, and it does not look until told to.
	term := relayed(t, `draw() { last=$(stty size); printf '\033[H\033[J> a long hint on the right'; }; draw
		while [ ! -e go ]; do printf '\0337\0338'; sleep 0.02; done
		touch looks; while :; do [ "$(stty size)" = "$last" ] || draw; sleep 0.01; done`)
	c := term.startCoordinator()
	c.awaitScreen("on the right")
	size, err := ptys.GetsizeFull(term.master)
	if err != nil {
		t.Fatal(err)
	}
	resize := func(columns uint16) {
		_ = ptys.Setsize(term.master, &ptys.Winsize{Cols: columns, Rows: size.Rows}) // the wait shows a failure
		testwait.Until(t, "the new size", func() bool { return c.ask(wire.Request{Op: wire.Read}).Screen.Width == int(columns) })
	}
	resize(12)
	resize(size.Cols)
	term.letGo(c)
	testwait.Until(t, "the program to look", func() bool {
		_, err := os.Stat(filepath.Join(term.home, "looks"))
		return err == nil
	})
	if got := c.ask(wire.Request{Op: wire.Send, Keys: keysFor(c.awaitScreen(wire.CutMark), "x")}).Refusal; got != wire.Cut {
		t.Fatalf("before it has drawn again, the refusal is %q", got)
	}
	testwait.Until(t, "the program to draw", func() bool { // a starved one may miss the moment
		_ = term.cmd.Process.Signal(syscall.SIGWINCH) // the wait shows a failure
		c.ask(wire.Request{Op: wire.Redraw})
		return strings.Contains(c.ask(wire.Request{Op: wire.Read}).Screen.Text, "on the right")
	})
}

func TestJobControl(t *testing.T) {
	term := openTerminal(t, "bash", "--norc", "--noprofile", "--noediting", "-i")
	term.press(`set -b; "$RELAY" run sed -u s/^/got:/` + "\n")
	c := term.startCoordinator()
	term.press("one\r")
	term.await("got:one")

	term.press("\x1a")
	term.await("Stopped")
	term.press("echo she''ll\n")
	term.await("shell\r\n") // in its own mode again
	term.press("bg\n")
	term.await("Stopped") // as any program that reads in the background

	term.press("fg\n")
	term.await("s/^/got:/\r\n")
	c.awaitScreen("got:one")
	term.press("two\n")
	term.await("got:two")

	term.press("\x1a")
	term.await("Stopped")
	term.press("kill %1\n")
	term.await("Terminated")
}

func TestASuspendedJobEndsWithItsProgram(t *testing.T) {
	term := openTerminal(t, "bash", "--norc", "--noprofile", "--noediting", "-i")
	term.press(`set -b; "$RELAY" run sh -c 'echo $$ >pid; echo sta""rted; exec cat'` + "\n")
	term.await("started")
	term.startCoordinator()
	term.press("\x1a")
	term.await("Stopped")
	term.press("kill -KILL $(cat pid)\n")
	term.await("Killed")
}

func TestAJobThatNeedsNoTerminalRunsOnInTheBackground(t *testing.T) {
	term := openTerminal(t, "bash", "--norc", "--noprofile", "--noediting", "-i")
	term.press(`"$RELAY" run bash -c 'echo sta''rted; while [ ! -e go ]; do :; done; echo fin''ished'` + "\n")
	term.await("started")
	term.startCoordinator()
	term.press("\x1a")
	term.await("Stopped")
	term.press("bg; touch go\n")
	term.await("finished")
}

func TestTheProgramOutlivesEachCoordinator(t *testing.T) {
	term := relayed(t, "stty -echo; echo before; cat")
	term.await("before") // with none
	first := term.startCoordinator()
	if !strings.HasPrefix(first.hello.TTY, "/dev/") {
		t.Errorf("hello is %+v", first.hello)
	}
	first.awaitScreen("before")

	// This one asks, and never reads the replies.
	go func() {
		for json.NewEncoder(first.conn).Encode(wire.Request{Op: wire.Read}) == nil {
			continue
		}
	}()
	for i := range 200 {
		term.press("line " + strconv.Itoa(i) + "\n")
		term.await("line " + strconv.Itoa(i))
	}

	first.stop()
	term.press("between\n")
	term.await("between")
	term.startCoordinator().awaitScreen("between")
}

func TestKeysAreSentOnlyToTheScreenThatWasRead(t *testing.T) {
	term := relayed(t, `stty -echo; printf 'prompt> '; while [ ! -e go ]; do sleep 0.02; done; printf '\rAllow?  '; read x; echo "got:$x"; cat`)
	c := term.startCoordinator()
	send := func(keys *wire.Keys) wire.Refusal { return c.ask(wire.Request{Op: wire.Send, Keys: keys}).Refusal }
	prompt := c.awaitScreen("prompt>")
	if err := os.WriteFile(filepath.Join(term.home, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	term.await("Allow?")
	if got := send(keysFor(prompt, "stale\r")); got != wire.Changed {
		t.Errorf("keys for an earlier screen: %q", got)
	}
	dialog := c.awaitScreen("Allow?")
	late := keysFor(dialog, "late\r")
	late.Expires = time.Now().Add(-time.Second)
	if got := send(late); got != wire.Expired {
		t.Errorf("keys that are too late: %q", got)
	}
	testwait.Until(t, "keys to be sent", func() bool { return send(keysFor(dialog, "fresh\r")) == "" })
	term.await("got:fresh")
}

func TestOutputIsToldOfOnce(t *testing.T) {
	term := relayed(t, "cat")
	c := term.startCoordinator()
	c.post(wire.Request{ID: 1, Op: wire.AwaitOutput})
	if reply := c.ask(wire.Request{ID: 2, Op: "of a later version"}); reply.ID != 2 || reply.Refusal != wire.Unsupported {
		t.Fatalf("before any output: %+v", reply)
	}
	term.press("x")
	if reply := c.next(); reply.ID != 1 {
		t.Errorf("after output: %+v", reply)
	}
}

// thenTheShellReads runs a script under the relay, and then has the shell read a line. The script may wait for the file "go".
func thenTheShellReads(t *testing.T, script string) *terminal {
	t.Helper()
	return openTerminal(t, "sh", "-c", patientVariable+`=1 "$RELAY" run sh -c '`+script+`'; read -r line; echo "the shell got <$line>"`)
}

const awaitGo = `while [ ! -e go ]; do sleep 0.01; done`

// letGo ends a script's wait, once the relay has had every chance to read what was typed.
func (term *terminal) letGo(c *coordinator) {
	term.t.Helper()
	for range 20 {
		c.ask(wire.Request{Op: wire.Read})
	}
	if err := os.WriteFile(filepath.Join(term.home, "go"), nil, 0o600); err != nil {
		term.t.Fatal(err)
	}
}

func TestKeysTypedAsTheProgramEndsReachTheShell(t *testing.T) {
	for name, script := range map[string]string{
		"it never takes keys":  `echo ending; ` + awaitGo,
		"it has left raw mode": `mode=$(stty -g); stty raw; echo raw; stty $mode; echo ending; ` + awaitGo,
	} {
		t.Run(name, func(t *testing.T) {
			term := thenTheShellReads(t, script)
			term.await("ending")
			c := term.startCoordinator()
			term.press("next commanx\x7fd\r")
			term.letGo(c)
			term.await("the shell got <next command>")
		})
	}
}

func TestKeysWaitWhileARawProgramHasSomeUnread(t *testing.T) {
	term := thenTheShellReads(t, `stty raw; echo raw; `+awaitGo)
	term.await("raw")
	c := term.startCoordinator()
	term.press("q")
	c.awaitScreen("q") // its echo
	term.press("next\n")
	term.letGo(c)
	term.await(`ended without reading "q"`)
	term.await("the shell got <next>")
}

func TestKeysTypedAfterTheProgramDiedReachTheShell(t *testing.T) {
	term := thenTheShellReads(t, `stty raw; echo $$ $PPID >pids; echo raw; exec cat`)
	term.await("raw")
	c := term.startCoordinator()
	pids, _ := os.ReadFile(filepath.Join(term.home, "pids"))
	var program, leader int
	if _, err := fmt.Sscan(string(pids), &program, &leader); err != nil {
		t.Fatal(err)
	}
	_ = syscall.Kill(leader, syscall.SIGSTOP) // as if the machine were busy
	defer func() { _ = syscall.Kill(leader, syscall.SIGCONT) }()
	_ = syscall.Kill(program, syscall.SIGKILL)
	testwait.Until(t, "the program to die", func() bool { return !proc.Exists(program) })
	term.press("next\n")
	term.letGo(c)
	_ = syscall.Kill(leader, syscall.SIGCONT)
	term.await("the shell got <next>")
}

func TestKeysThatWaitedReachAProgramThatGoesOn(t *testing.T) {
	for name, reads := range map[string]string{"keys": "stty raw; head -c 5", "a line": "head -n 1"} {
		t.Run(name, func(t *testing.T) {
			term := relayed(t, `stty -echo; echo starting; `+awaitGo+`; echo "got <$(`+reads+`)>"`)
			term.await("starting")
			c := term.startCoordinator()
			term.press("early\r")
			term.letGo(c)
			term.await("got <early>")
		})
	}
}

func TestAProgramThatCannotBeSeenStillGetsItsKeys(t *testing.T) {
	hidden, now := programLife{pid: -1}, time.Now()
	if !hidden.justEnded(now) || hidden.justEnded(now.Add(lineModeHold)) {
		t.Error("its keys must wait at first, and then no more")
	}
}

func TestCtrlCReachesAProgramThatTakesNoKeys(t *testing.T) {
	term := openTerminal(t, "sh", "-c", patientVariable+`=1 exec "$RELAY" run sh -c 'trap "echo interrupted; exit" INT; echo starting; `+awaitGo+`'`)
	term.await("starting")
	term.press("\x03")
	term.await("interrupted")
}
