package app

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// fakeCLI notes how it was started, and shows Claude Code's prompt.
const fakeCLI = `#!/bin/sh
printf '%s\0' "$PWD" "$PROXY" "$CLAUDE_CONFIG_DIR" "$@" >"$HOME/starting" && mv "$HOME/starting" "$HOME/started"
rule=────────────────────────────────────────
printf '%s\n❯ \n%s\n  ? for shortcuts' $rule $rule
read -r _
`

// newLauncher is a user whose login shell alone finds the fake, in ~/bin.
func newLauncher(t *testing.T) *user {
	u := newUser(t)
	u.install("claude", fakeCLI)
	u.Login("PATH="+u.Home+"/bin:"+u.Root+"/bin:/usr/bin:/bin", "PROXY=login")
	return u
}

func (u *user) install(name, script string) {
	u.Write("bin/"+name, []byte(script))
	u.Must(os.Chmod(filepath.Join(u.Home, "bin", name), 0o700))
}

// started checks the fake's folder, PROXY, CLAUDE_CONFIG_DIR and arguments.
func (u *user) started(want ...string) {
	u.T.Helper()
	var data []byte
	path := filepath.Join(u.Home, "started")
	u.Wait("the CLI to start", func() bool { data, _ = os.ReadFile(path); return data != nil })
	u.Must(os.Remove(path))
	if got := strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00"); !slices.Equal(got, want) {
		u.T.Errorf("started with %q, want %q", got, want)
	}
}

func (u *user) windows() string {
	return strings.ReplaceAll(u.Tmux("list-windows", "-a", "-F", "#{session_name}:#{window_index}"), "\n", " ")
}

// past writes a transcript, last used some hours ago.
func (u *user) past(home, id, dir string, hours int, more string) {
	name := home + "/projects/p/" + id + ".jsonl"
	u.Write(name, fmt.Appendf(nil, "%s\n%s\n", mockmodel.JSON(`{"type":"user","cwd":%s,"message":{"content":%s}}`, dir, mockmodel.Marker), more))
	at := time.Now().Add(-time.Duration(hours) * time.Hour)
	u.Must(os.Chtimes(filepath.Join(u.Home, name), at, at))
}

func TestNewKeepsTextAsTextInEveryLoginShell(t *testing.T) {
	const sh = "PATH=$HOME/bin:$PATH; export PROXY=login\n"
	for shell, rc := range map[string][2]string{
		"sh": {".profile", sh}, "bash": {".bash_profile", sh}, "zsh": {".zshrc", sh},
		"fish": {".config/fish/config.fish", "set -x PATH $HOME/bin $PATH; set -x PROXY login\n"},
		"tcsh": {".login", "setenv PATH $HOME/bin:$PATH; setenv PROXY login\n"},
	} {
		t.Run(shell, func(t *testing.T) {
			path, err := exec.LookPath(shell)
			if err != nil {
				t.Skip("needs " + shell)
			}
			u := newUser(t)
			u.install("claude", fakeCLI)
			u.Write(rc[0], []byte("echo welcome\n"+rc[1]))
			const odd = "-商店 '\"`touch no`$(touch no) #{pane_id}#(touch no)!x\\\n;"
			dir := filepath.Join(u.Dir, odd)
			u.Must(os.Mkdir(dir, 0o700))
			u.Configure(fmt.Sprintf("[providers.claude]\ncommand = ['claude', %q]", odd))
			u.Env = append(u.Env, "SHELL="+path)
			u.Daemon()
			u.prints("Started", "new", "claude", "--dir="+odd)
			u.started(dir, "login", "", odd, "--permission-mode", "manual")
			u.Sees("claude-1:idle")
			if ran, _ := filepath.Glob(u.Home + "/no"); u.windows() != "agentdeck:1" || ran != nil {
				t.Errorf("the windows are %q, and text ran as code: %v", u.windows(), ran)
			}
		})
	}
}

func TestALaunchThatCannotWorkSaysWhyAndLeavesNothing(t *testing.T) {
	u := newLauncher(t)
	u.install("quitter", "#!/bin/sh\nexit 3\n")
	u.Configure(`[profiles]
gone = {provider = 'claude', command = ['no-such-cli']}
quits = {provider = 'claude', command = ['quitter']}
rash = {provider = 'claude', command = ['claude', '--dangerously-skip-permissions']}
hidden = {provider = 'claude', command = ['sh', '-c', 'claude --dangerously-skip-permissions "$@"', 'sh']}
deaf = {provider = 'claude', command = ['sh', '-c', 'A=b claude']}
eats = {provider = 'claude', command = ['sh', '-c', 'claude "$@"']}
dashes = {provider = 'claude', command = ['claude', '--']}`)
	u.Tmux("set", "-g", "remain-on-exit", "on")
	u.Daemon()
	u.Refused("no such folder: "+u.Dir+"/gone", "new", "claude", "--dir", "gone")
	u.Refused("not a folder", "new", "claude", "--dir=~/.profile")
	u.Refused(`unknown provider "cluade"`, "new", "cluade", "--dir", ".")
	u.Refused("no-such-cli is not installed", "new", "gone", "--dir", ".")
	u.Refused("quits exited at once, with status 3", "new", "quits", "--dir", ".")
	u.Refused("not SAFE", "new", "rash", "--dir", ".")
	u.Refused("not SAFE", "new", "hidden", "--dir", ".")
	for _, profile := range []string{"deaf", "eats", "dashes"} {
		u.Refused("would lose the arguments", "new", profile, "--dir", ".")
	}
	u.Refused(`no mode "yolo"`, "new", "claude", "--dir", ".", "--mode", "yolo")
	u.Refused("no past session", "resume", "claude")
	u.Append(".profile", []byte("exit\n"))
	u.Refused("login shell never started claude", "new", "claude", "--dir", ".")
	if left, _ := os.ReadDir(u.StatePath("launch")); u.Tmux("list-sessions") != "" || len(left) > 0 {
		t.Errorf("left behind: %q and %v", u.Tmux("list-sessions"), left)
	}
}

func TestAutoNeedsTheApprovedSettingAndAYes(t *testing.T) {
	u := newLauncher(t)
	u.Daemon()
	auto := []string{"new", "claude", "--dir", ".", "--mode", "auto", "--yes"}
	u.Refused("allow_auto", auto...)
	u.Configure("allow_auto = true")
	u.seesProblem(awaitsApply + "allow_auto")
	u.Refused("allow_auto", auto...)
	u.Run("config", "apply", "--yes")
	if _, asked, err := u.Try(auto[:6]...); err == nil || !strings.Contains(asked, "without asking") {
		t.Errorf("with no yes: %v: %s", err, asked)
	}
	u.Run(auto...)
	u.started(u.Dir, "login", "", "--permission-mode", "auto")
	u.Sees("claude-1:idle")
	u.Puppet(providertest.Options{}, "claude").Run("agentdeck "+strings.Join(auto, " ")+" 2>~/said; true", "")
	if said, _ := os.ReadFile(filepath.Join(u.Home, "said")); !strings.Contains(string(said), "only the person may start AUTO") {
		t.Errorf("an agent that asked for AUTO was told %q", said)
	}
	u.Configure("")
	u.Run("config", "check")
	u.Refused("allow_auto", auto...)
}

func TestResumeListsNewestFirstAndReusesFolderHomeAndProfile(t *testing.T) {
	needVariablesOfShells(t)
	u := newLauncher(t)
	u.Configure("[profiles]\nwork = {provider = 'claude', home = '~/work', env = {PROXY = 'work'}}\nproxy = {provider = 'claude', command = ['env', '-u', 'AGENTDECK_PROFILE', 'claude'], env = {PROXY = 'proxy'}}")
	u.past(".claude", "aa1", u.Home, 1, `{"type":"ai-title","aiTitle":"fix login"}`)
	u.past("work", "aa2", u.Dir, 2, `{"type":"custom-title","customTitle":"`+mockmodel.Marker+` (Branch)"}`)
	u.past(".claude", "bb3", "/no/such", 3, "")
	u.past(".claude", "--help", u.Dir, 4, "")
	u.Daemon()
	out := u.Run("resume", "claude", "--list", "--json")
	var past []session.Past
	u.Must(json.Unmarshal([]byte(out), &past))
	if len(past) != 3 || past[0].Title != "fix login" || past[1].Profile != "work" || strings.Contains(out, mockmodel.Marker) {
		t.Fatal(out)
	}
	u.Refused("more than one", "resume", "claude", "aa")
	u.Refused("no such folder: /no/such", "resume", "claude", "bb")
	u.Run("resume", "claude", "aa2")
	u.started(u.Dir, "work", u.Home+"/work", "--resume", "aa2", "--permission-mode", "manual")
	u.Sees("claude-1:idle")
	u.Refused("open already, as claude-1", "resume", "claude", "aa2")

	u.Run("resume", "proxy")
	u.started(u.Home, "proxy", "", "--resume", "aa1", "--permission-mode", "manual")
	u.Sees("claude-1:idle claude-2:idle")
	u.Run("close", "claude-2", "--yes")
	u.Run("resume", "claude")
	u.started(u.Home, "proxy", "", "--resume", "aa1", "--permission-mode", "manual")
}

func TestResumeAllReopensInSafeOnlyWhatDiedUnseen(t *testing.T) {
	needVariablesOfShells(t)
	u := newLauncher(t)
	u.Configure("allow_auto = true")
	u.Tmux("new-session", "-d")
	daemon := u.Daemon()
	for _, id := range []string{"closed", "died", "lives"} {
		u.past(".claude", id, u.Dir, 1, "")
		u.Run("resume", "claude", id, "--mode", "auto", "--yes")
		u.started(u.Dir, "login", "", "--resume", id, "--permission-mode", "auto")
	}
	died := u.Sees("claude-1:idle claude-2:idle claude-3:idle").Sessions[1]
	u.Run("close", "claude-1", "--yes")
	u.Run("quit")
	u.Must(daemon.Wait())
	u.Tmux("kill-pane", "-t", died.Pane)
	u.Wait("the agent to die", func() bool { return !proc.Exists(died.PID) })
	u.Daemon()
	u.Run("resume", "--all")
	u.started(u.Dir, "login", "", "--resume", "died", "--permission-mode", "manual")
	u.Sees("claude-3:idle claude-4:idle")
	u.prints("no session to reopen", "resume", "--all")
}

func TestTheDeckStartsAnInstalledCLIInAWorkspace(t *testing.T) {
	u := newLauncher(t)
	u.Configure("workspaces = ['~/shop']\n[providers.claude]\ncommand = ['absent']\n[profiles.a]\nprovider = 'claude'\ncommand = ['claude']")
	u.Login("PATH=" + u.Home + "/bin")
	u.Env = append(u.Env, "PATH="+u.Root+"/bin")
	for _, tool := range []string{"mv", "printenv"} {
		path, err := exec.LookPath(tool)
		u.Must(err)
		u.Must(os.Symlink(path, filepath.Join(u.Root, "bin", tool)))
	}
	u.Daemon()
	for _, button := range "1333" {
		u.Run("press", string(button))
	}
	u.started(u.Dir, "", "", "--permission-mode", "manual")
	u.Await("the new agent on HOME", func(s deck.Status) bool { return s.Page == deck.PageHome && s.Selected == "claude-1" })
}

func TestLaunchSupervisesOneDaemonUntilQuit(t *testing.T) {
	u := newLauncher(t)
	u.Tmux("set", "-g", "base-index", "1", ";", "new-session", "-d", "-s", "agentdeck-other")
	u.Run("launch")
	u.Run("new", "claude", "--dir", ".")
	panes := func() string { return u.Tmux("list-panes", "-a", "-F", "#{pane_pid}") }
	before := panes()
	u.Run("launch")
	if u.windows() != "agentdeck:0 agentdeck:1 agentdeck-other:1" || panes() != before {
		t.Fatalf("after launching twice, the windows are %q", u.windows())
	}
	starts := func() [][]string {
		log, _ := os.ReadFile(u.StatePath("agentdeck.log"))
		return regexp.MustCompile(`started" pid=(\d+)`).FindAllStringSubmatch(string(log), -1)
	}
	for i, signal := range []os.Signal{os.Kill, syscall.SIGTERM} {
		pid, _ := strconv.Atoi(starts()[i][1])
		u.Configure([]string{"", "a typo must not keep it down"}[i])
		daemon, err := os.FindProcess(pid)
		u.Must(err)
		u.Must(daemon.Signal(signal))
		u.Wait("a restart", func() bool { return len(starts()) == i+2 })
		u.Sees("claude-1:idle")
	}
	u.Run("quit")
	u.Wait("the supervisor to end", func() bool { return u.windows() == "agentdeck:1 agentdeck-other:1" })
	u.Refused("not running", "status")
	u.Configure("")
	u.Tmux("rename-window", "-t", "=agentdeck:1", "agentdeck") // its name does not make it the supervisor
	u.Run("launch")
	u.Sees("claude-1:idle")
	if u.windows() != "agentdeck:0 agentdeck:1 agentdeck-other:1" {
		t.Errorf("after launching again, the windows are %q", u.windows())
	}
	u.Run("quit")
}

func TestAProfilesVariablesNeverReachTheStateFolder(t *testing.T) {
	u := newLauncher(t)
	u.Append(".profile", []byte(`find "$HOME/.local/state" -type f -exec grep -l SECRET {} + >>"$HOME/found"`+"\n"))
	u.Configure("profiles.work = {provider = 'claude', env = {PROXY = 'SECRET'}}")
	u.Daemon()
	u.Run("new", "work", "--dir", ".")
	u.started(u.Dir, "SECRET", "", "--permission-mode", "manual")
	if found := u.read("found"); found != "" {
		t.Errorf("as the login shell started, they were in %s", found)
	}
}
