//go:build unix

package app

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/app/store"
	"agentdeck/core/attention"
	"agentdeck/core/coordinator"
	"agentdeck/core/deck"
	"agentdeck/core/prefs"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
)

var pin = flag.String("pin", "", "write the store of this folder in testdata, unless it has one")

// eachRelease runs test on each version's folder that has the named file. testdata/README.md describes them.
func eachRelease(t *testing.T, name string, test func(t *testing.T, dir string)) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/v*/" + name)
	if len(files) == 0 {
		t.Fatal("nothing is pinned")
	}
	for _, file := range files {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func pinned(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// incidental fields differ from run to run, or are words and pictures for people. Only their kind of value is promised.
var incidental = []string{"pid", "tmux_socket", "pane", "dir", "frame", "error", "message"}

// keeps reports whether got says all that want does. It may have more fields, and a list, more items.
func keeps(want, got any, loose bool) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, ok := got.(map[string]any)
		return ok && !slices.ContainsFunc(slices.Collect(maps.Keys(want)), func(name string) bool {
			return !keeps(want[name], fields[name], slices.Contains(incidental, name))
		})
	case []any:
		items, ok := got.([]any)
		return ok && !slices.ContainsFunc(want, func(w any) bool {
			return !slices.ContainsFunc(items, func(g any) bool { return keeps(w, g, loose) })
		})
	case string:
		text, ok := got.(string)
		return ok && (loose || text == want || isTime(text) && isTime(want))
	}
	return want == got || loose && reflect.TypeOf(want) == reflect.TypeOf(got)
}

func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}

// keepsLine is [keeps] for lines, which must be the same unless they are JSON.
func keepsLine(want, got string) bool {
	var w, g any
	return want == got || json.Unmarshal([]byte(want), &w) == nil && json.Unmarshal([]byte(got), &g) == nil && keeps(w, g, false)
}

func TestAPromiseAllowsOnlyAdditions(t *testing.T) {
	const promise = `{"ok":true,"pid":1,"since":"2026-01-02T15:04:05Z","can":["focus"],"tokens":{"input":5}}`
	for edit, kept := range map[[2]string]bool{
		{`"ok"`, `"more":1,"ok"`}: true, {`"focus"`, `"more","focus"`}: true, {`:1,`, `:2,`}: true, {"2026", "2030"}: true,
		{`"ok"`, `"fine"`}: false, {`"focus"`, ``}: false, {`:1,`, `:"1",`}: false, {"T15", " 15"}: false, {`:5}`, `:6}`}: false,
	} {
		if got := strings.Replace(promise, edit[0], edit[1], 1); keepsLine(promise, got) != kept {
			t.Errorf("%s: kept is %v", got, !kept)
		}
	}
}

// replay plays a pinned exchange against a coordinator that has one idle agent.
// open connects: it returns the function that sends a request, and has the answers written to heard.
func replay(t *testing.T, exchange string, open func(u *user, heard *os.File) (send func(string))) {
	if runtime.GOOS == "darwin" { // which has another default
		exchange = strings.ReplaceAll(exchange, "ctrl+alt+j", "ctrl+alt+super+j")
	}
	u := newLauncher(t)
	u.Configure("[deck]\nmotion = false")
	agent := u.StandIn(providertest.Options{})
	u.Daemon()
	u.Await("all that an idle agent shows", func(s deck.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].Source == session.Report && len(s.Sessions[0].Can) >= 4
	})
	answers, heard, err := os.Pipe()
	u.Must(err)
	defer answers.Close()
	defer heard.Close()
	send, lines := open(u, heard), bufio.NewScanner(answers)
	for line := range strings.Lines(exchange) {
		switch mark, text, _ := strings.Cut(strings.TrimSpace(line), " "); mark {
		case ">":
			send(text)
		case "=":
			var state session.State
			u.Must(state.UnmarshalText([]byte(text)))
			agent.Set(state)
		default:
			u.Must(answers.SetReadDeadline(time.Now().Add(testwait.Timeout)))
			var others []string // a follower gets more than is pinned
			for !lines.Scan() || !keepsLine(text, lines.Text()) {
				if others = append(others, lines.Text()); lines.Err() != nil {
					t.Fatalf("no answer keeps\n%s\nThere came:\n%s", text, strings.Join(others, "\n"))
				}
			}
		}
	}
}

// pipe starts the program with its output going to heard, and returns its input.
func (u *user) pipe(heard *os.File, args ...string) io.Writer {
	cmd := u.Command(u.Program, args...)
	cmd.Stdout, cmd.Stderr = heard, heard
	in, err := cmd.StdinPipe()
	u.Must(err)
	u.Must(cmd.Start())
	u.T.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return in
}

func TestPinnedStatusKeepsEveryField(t *testing.T) {
	eachRelease(t, "status.json", func(t *testing.T, dir string) {
		var status protocol.Status
		old := pinned(t, dir, "status.json")
		if err := json.Unmarshal([]byte(old), &status); err != nil {
			t.Fatal(err)
		}
		if now, err := json.Marshal(protocol.StatusOf(status.Domain())); !keepsLine(old, string(now)) {
			t.Errorf("it has become %s (%v)", now, err)
		}
	})
}

func TestPinnedStatusCommand(t *testing.T) {
	eachRelease(t, "command.txt", func(t *testing.T, dir string) {
		replay(t, pinned(t, dir, "command.txt"), func(u *user, heard *os.File) func(string) {
			return func(args string) { u.pipe(heard, strings.Fields(args)...) }
		})
	})
}

func TestPinnedBridge(t *testing.T) {
	eachRelease(t, "bridge.txt", func(t *testing.T, dir string) {
		replay(t, pinned(t, dir, "bridge.txt"), func(u *user, heard *os.File) func(string) {
			b := u.bridge()
			u.Must(b.conn.SetDeadline(time.Time{}))
			go func() { _, _ = io.Copy(heard, b.conn) }() // until either is closed
			return func(line string) { fmt.Fprintln(b.conn, strings.ReplaceAll(line, "TOKEN", b.Token)) }
		})
	})
}

func TestPinnedLinkIsServed(t *testing.T) {
	eachRelease(t, "link.txt", func(t *testing.T, dir string) {
		replay(t, pinned(t, dir, "link.txt"), func(u *user, heard *os.File) func(string) {
			in := u.pipe(heard, "link")
			return func(line string) { fmt.Fprintln(in, line) }
		})
	})
}

// oldHost is an ssh that answers each operation as the first of its kind in ~/link.txt was answered.
const oldHost = `sed -n '1s/^< //p' ~/link.txt
while read -r line; do
	printf '%s\n' "$line" >>~/asked
	id=${line#*'"id":'} op=${line#*'"op":'}
	grep -A1 "^> {\"id\":[0-9]*,\"op\":${op%%,*}" ~/link.txt | sed -n "2s/^< {\"id\":[0-9]*/{\"id\":${id%%,*}/p"
done`

func TestPinnedHostIsLinked(t *testing.T) {
	eachRelease(t, "link.txt", func(t *testing.T, dir string) {
		u := newUser(t)
		exchange := pinned(t, dir, "link.txt")
		u.Write("link.txt", []byte(exchange))
		u.script("ssh", oldHost)
		u.Configure(hostTable("build"))
		u.Daemon()
		u.Sees("claude-1@build:idle")
		u.prints("claude-1@build: Renamed", "rename", "claude-1@build", "远方")

		asked := strings.Split(u.read("asked"), "\n")
		requests := slices.DeleteFunc(strings.Split(exchange, "\n"), func(line string) bool { return !strings.HasPrefix(line, ">") })
		for _, request := range requests[:3] { // the heartbeat, the follow and the rename
			_, rest, _ := strings.Cut(request, ",") // with any id
			if !slices.ContainsFunc(asked, func(got string) bool { return keepsLine("{"+rest, got) }) {
				t.Errorf("nothing keeps %s in %q", request, asked)
			}
		}
	})
}

// unpack copies a pinned state folder into the user's, with names and contents as here has them.
func (u *user) unpack(dir string, here *strings.Replacer) {
	u.Must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			u.Write(filepath.Join(".local/state/agentdeck", here.Replace(name)), []byte(here.Replace(pinned(u.T, dir, name))))
		}
		return err
	}))
}

// The agent's state stays unknown, so nothing is delivered to it.
func TestPinnedPromptsMailTasksAndFans(t *testing.T) {
	eachRelease(t, "state.txt", func(t *testing.T, dir string) {
		u := newFanner(t)
		u.Configure(`delegate.keep = "1000000h"`)
		agent, err := proc.KeyOf(u.Puppet(providertest.Options{}, "claude").PID)
		u.Must(err)
		here := strings.NewReplacer(
			`"pid":4711,"start":1`, fmt.Sprintf(`"pid":%d,"start":%d`, agent.PID, agent.Start),
			"4711-1-", fmt.Sprintf("%d-%d-", agent.PID, agent.Start),
			"/src/shop/.git", u.shell("cd ../.git; pwd -P"))
		u.unpack(filepath.Join(dir, "state"), here)
		u.Daemon()
		u.Sees("claude-1:unknown")

		var command, printed string
		for line := range strings.Lines(here.Replace(pinned(t, dir, "state.txt"))) {
			switch mark, text, _ := strings.Cut(strings.TrimSpace(line), " "); {
			case mark == ">":
				command, printed = text, u.Run(strings.Fields(text)...)
			case !keepsLine(text, printed) && !strings.Contains(printed, text):
				t.Errorf("%s printed\n%swhich does not keep\n%s", command, printed, text)
			}
		}
		// No command prints a fan's prompt, so it must outlast the rewrite that an ended attempt brings.
		u.wants(u.shell("cat ~/.local/state/agentdeck/fans/*/*/fan.json"), `"ended":true`, "fix the login")
	})
}

// stored is what each pinned store holds, besides its approvals.
type stored struct {
	Memory  coordinator.Memory
	Saved   time.Time
	Runs    []store.Run
	Choices prefs.Choices
}

// pinnedContents returns what the store in a release's folder holds.
func pinnedContents(dir string) stored {
	at := func(second int) time.Time { return time.Date(2026, 1, 2, 15, 4, second, 0, time.UTC) }
	key := session.Key{Host: session.Local, PID: 4711, Start: 1, Thread: "thread"}
	event := attention.Event{Kind: session.NeedsApproval, At: at(3), Since: at(4), RemindAt: at(5), Over: true, Hushed: true}
	choices, _ := prefs.Choices{}.Choose(prefs.Default(), "color", json.RawMessage(`"amber"`))
	contents := stored{
		Memory: coordinator.Memory{Selected: "codex-2", Records: []coordinator.Record{{
			Key: key, Provider: "codex", Number: 2, Arrived: at(1), Left: at(2), Name: "修复 login", Muted: true,
			Attention: attention.Memory{Event: event, QuietTold: at(6)},
			Report:    session.Claim{States: session.SetOf(session.Running), Tool: "pytest", At: at(7), Once: true},
		}}},
		Saved: at(8),
		Runs: []store.Run{{
			Key: session.Key{Host: session.Local, PID: 4712, Start: 2}, Status: store.Lost,
			Past: session.Past{Provider: "claude", ID: "a-conversation", Profile: "claude-proxy", Dir: "/src/shop", Home: "/home/me/.claude-proxy", At: at(9)},
		}},
		Choices: choices,
	}
	if filepath.Base(dir) == "v1" {
		return contents
	}
	contents.Memory.Records[0].Ending = coordinator.Ending{State: session.Error, At: at(10), Reported: true, Crashed: true, Dir: "/src/shop"}
	run := &contents.Runs[0]
	run.Arrival = 3
	run.Server = session.Key{Host: session.Local, PID: 4700, Start: 4}
	run.Script = 4710
	run.Name = "checkout"
	return contents
}

// No coordinator runs here, since the config names hosts and push targets.
func TestPinnedStoresAndConfigs(t *testing.T) {
	eachRelease(t, "config", func(t *testing.T, dir string) {
		u := newUser(t)
		config, frozen, path := filepath.Join(u.Home, ".config/agentdeck"), filepath.Join(dir, "agentdeck.db"), u.StatePath("agentdeck.db")
		u.Must(os.RemoveAll(config))
		u.Must(os.CopyFS(config, os.DirFS(filepath.Join(dir, "config"))))
		if _, missing := os.Stat(frozen); missing != nil && *pin == filepath.Base(dir) {
			u.writeStore(pinnedContents(dir))
			u.Must(os.WriteFile(frozen, []byte(pinned(t, path)), 0o600))
		}
		u.Write(".local/state/agentdeck/agentdeck.db", []byte(pinned(t, frozen)))
		u.prints(`"waiting":[]`, "config", "check", "--json")

		s, err := store.Open(path)
		u.Must(err)
		defer s.Close()
		var got stored
		got.Memory, got.Saved, err = s.Recall()
		u.Must(err)
		got.Runs, err = s.Runs()
		u.Must(err)
		got.Choices, err = s.Choices()
		u.Must(err)
		if diff := cmp.Diff(pinnedContents(dir), got); diff != "" {
			t.Errorf("the store (-written +read):\n%s", diff)
		}
	})
}

func (u *user) writeStore(contents stored) {
	u.Run("config", "apply", "--yes")
	s, err := store.Open(u.StatePath("agentdeck.db"))
	u.Must(err)
	u.Must(s.Remember(contents.Memory, contents.Saved))
	u.Must(s.SaveRuns(contents.Runs))
	u.Must(s.SaveChoices(contents.Choices))
	u.Must(s.Close())
}
