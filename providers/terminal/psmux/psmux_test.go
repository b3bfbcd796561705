package psmux

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

// standInVariable makes the test binary a psmux, and names the file of its sessions.
const standInVariable = "AGENTDECK_PSMUX_STAND_IN"

func TestMain(m *testing.M) {
	file := os.Getenv(standInVariable)
	if file == "" {
		providertest.Main(m)
	}
	w := load(file)
	fmt.Print(w.obey(os.Args[1:]))
	w.save(file)
}

// world has psmux's known faults: ids repeat between sessions, a target that is not found
// falls to the last session or the active pane, and errors exit with 0.
type world struct {
	Sessions map[string]*fakeSession // by the port file's name
	Last     string
	Broken   bool
}

type fakeSession struct {
	Name           string
	Screens        []string // pane %1 in window 0, and so on
	Window, Active int
	State, Kind    string // of every pane
}

func (w *world) obey(args []string) string {
	prefix := ""
	if args[0] == "-L" {
		prefix, args = args[1]+"__", args[2:]
	}
	option := func(name string) string { return args[slices.Index(args, name)+1] }
	if args[0] == "new-session" {
		w.Sessions[option("-s")] = &fakeSession{Name: option("-s")}
		args = append([]string{"new-window", "-t"}, args[2:]...)
	}
	name, part, _ := strings.Cut(option("-t"), ":")
	s := w.Sessions[prefix+name]
	if s == nil {
		s = w.Sessions[w.Last]
	}
	pane := s.Active
	if n, err := strconv.Atoi(strings.TrimPrefix(part, "%")); err == nil && n <= len(s.Screens) {
		pane = n - 1
	}
	out := ""
	switch {
	case w.Broken:
		out = "ERROR: server busy\r\n"
	case args[0] == "list-panes":
		out = s.list(option("-F"))
	case args[0] == "capture-pane":
		out = s.Screens[pane] + "\r\n"
	case args[0] == "new-window":
		s.Screens = append(s.Screens, strings.Join(args[slices.Index(args, "--")+1:], "|"))
		out = strings.ReplaceAll(option("-F"), "#{pane_id}", fmt.Sprint("%", len(s.Screens)))
	case args[0] == "kill-pane":
		s.Screens = slices.Delete(s.Screens, pane, pane+1)
	case args[0] == "select-window":
		s.Window = pane + 1
	case args[0] == "select-pane" && s.Window == pane:
		s.Active = pane
	default:
		out = "ERROR: unknown command\r\n"
	}
	return out
}

func (s *fakeSession) list(format string) string {
	var out strings.Builder
	for i := range s.Screens {
		active := map[bool]string{true: "1", false: "0"}[i == s.Active]
		out.WriteString(strings.NewReplacer("#{session_name}", s.Name, "#{pane_id}", fmt.Sprint("%", i+1), "#{pane_pid}", fmt.Sprint(100+i),
			"#{pane_dead}", "0", "#{pane_title}", "HOST", "#{window_index}", fmt.Sprint(i), "#{window_active}", active, "#{pane_active}", "1",
			"#{pane_ps_state}", s.State, "#{pane_ps_kind}", s.Kind,
		).Replace(format) + "\r\n")
	}
	return out.String()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func load(file string) (w world) {
	must(0, json.Unmarshal(must(os.ReadFile(file)), &w))
	return w
}

func (w *world) save(file string) { must(0, os.WriteFile(file, must(json.Marshal(w)), 0o600)) }

// standIn returns the servers of two sessions that have one name, in different namespaces, and the world's file.
func standIn(t *testing.T) (plain, spaced server, file string) {
	dir := t.TempDir()
	file = filepath.Join(dir, "world.json")
	(&world{Last: "other", Sessions: map[string]*fakeSession{
		"shop":       {Name: "shop", Screens: []string{"first\r\n修复", "ERROR: from the agent\r\n>", "ERROR: secret"}},
		"work__shop": {Name: "shop", Screens: []string{"at work"}},
		"other":      {Name: "other", Screens: []string{"a bystander"}},
	}}).save(file)
	t.Setenv(standInVariable, file)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	self := must(os.Executable())
	return newServer(self, filepath.Join(dir, "shop.port")), newServer(self, filepath.Join(dir, "work__shop.port")), file
}

func TestPsmuxSessionsWithTheSamePaneIDNeverCross(t *testing.T) {
	plain, spaced, _ := standIn(t)
	for s, want := range map[server]string{plain: "first\n修复\n", spaced: "at work\n"} {
		if got := must(s.Capture(t.Context(), "%1")); len(got) != 1 || got["%1"].Screen != want {
			t.Errorf("%s shows %q", s.portFile, got)
		}
	}
	if panes := must(spaced.Panes(t.Context())); !slices.Equal(panes, []terminal.Pane{{ID: "%1", PID: 100}}) {
		t.Errorf("got the panes %+v", panes)
	}
}

func TestPsmuxIsNotBelievedAboutWhatIsGone(t *testing.T) {
	plain, _, _ := standIn(t)
	if got := must(plain.Capture(t.Context(), "%9", "%1")); len(got) != 1 || got["%1"].Screen == "" {
		t.Errorf("with a pane gone, got %q", got)
	}
	plain = newServer(plain.program, filepath.Join(filepath.Dir(plain.portFile), "ended.port"))
	if got, err := plain.Capture(t.Context(), "%1"); err == nil || len(got) != 0 {
		t.Errorf("with the session gone, got %q, %v", got, err)
	}
}

func TestPsmuxErrorsAreErrorsAndScreensAreNot(t *testing.T) {
	plain, _, file := standIn(t)
	if v := must(plain.View(t.Context(), "%2")); v.Screen != "ERROR: from the agent\n>" {
		t.Errorf("got the screen %q", v.Screen)
	}
	if _, err := plain.View(t.Context(), "%3"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a screen that reads as an error gave %v", err)
	}
	w := load(file)
	w.Broken = true
	w.save(file)
	if _, err := plain.Panes(t.Context()); err == nil || !strings.Contains(err.Error(), "server busy") {
		t.Errorf("listing gave %v", err)
	}
}

func TestNothingIsTypedThroughPsmux(t *testing.T) {
	plain, _, _ := standIn(t)
	if _, ok := terminal.Server(plain).(terminal.Sender); ok {
		t.Error("it takes keys")
	}
}

func TestPsmuxSelectsAPaneAndFindsItsClientByThePort(t *testing.T) {
	plain, _, file := standIn(t)
	if plain.Listening() {
		t.Error("it listens with no port file")
	}
	listener := must(net.Listen("tcp4", "127.0.0.1:0"))
	defer listener.Close()
	must(0, os.WriteFile(plain.portFile, fmt.Append(nil, listener.Addr().(*net.TCPAddr).Port), 0o600))
	if !plain.Listening() {
		t.Error("it does not listen")
	}
	if client := must(plain.Select(t.Context(), "%2")); client != nil || load(file).Sessions["shop"].Active != 1 {
		t.Errorf("got the client %+v, and the session %+v", client, load(file).Sessions["shop"])
	}
	defer must(net.Dial("tcp4", listener.Addr().String())).Close()
	if client := must(plain.Select(t.Context(), "%1")); client == nil || client.PID != os.Getpid() || client.Pane != "%1" {
		t.Errorf("got the client %+v", client)
	}
}

func TestOnlyPsmuxsLiveSessionsAreServers(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"shop.port", "shop.key", "__warm__.port", "work____warm__.port"} {
		must(0, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	if got := tmuxcmd.Sockets(dir, isPortFile, nil); !slices.Equal(got, []string{filepath.Join(dir, "shop.port")}) {
		t.Errorf("got %q", got)
	}
}

func TestPsmuxOpensAWindowAndClosesNoOther(t *testing.T) {
	s, _, file := standIn(t)
	s = newServer(s.program, filepath.Join(filepath.Dir(file), "new.port"))
	window := terminal.Window{Dir: `C:\my shop`, Argv: []string{"powershell.exe", `C:\my files\start.ps1`}}
	pane := must(s.Open(t.Context(), "new", window))
	if _, err := s.Open(t.Context(), "new", terminal.Window{Dir: "a\nkill-server", Argv: window.Argv}); err == nil {
		t.Error("a line break reached psmux")
	}
	s.Kill(t.Context(), terminal.Pane{ID: "%2", PID: 101})
	if got := load(file).Sessions["new"].Screens; !slices.Equal(got, []string{strings.Join(window.Argv, "|")}) {
		t.Errorf("the session has %q", got)
	}
	s.Kill(t.Context(), pane)
	if got := load(file).Sessions["new"].Screens; len(got) != 0 {
		t.Errorf("after closing, the session has %q", got)
	}
}

func TestPsmuxGivesWhatAProgramReports(t *testing.T) {
	plain, _, file := standIn(t)
	for report, want := range map[[2]string]session.StateSet{
		{"blocked", "permission"}:               session.SetOf(session.NeedsApproval),
		{"working", ""}:                         session.SetOf(session.Running),
		{"#{pane_ps_state}", "#{pane_ps_kind}"}: 0, // a version that knows neither
	} {
		w := load(file)
		w.Sessions["shop"].State, w.Sessions["shop"].Kind = report[0], report[1]
		w.save(file)
		got := must(plain.Capture(t.Context(), "%1"))["%1"].Status.States
		if listed := must(plain.Panes(t.Context()))[0]; got != want || listed.HasStatus != (want != 0) {
			t.Errorf("%q gave %v, and the pane %+v", report, got, listed)
		}
	}
}
