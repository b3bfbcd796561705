package app

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const awaitsApply = "waiting for agentdeck config apply: "

func (u *user) prints(want string, args ...string) {
	u.T.Helper()
	if got := u.Run(args...); !strings.Contains(got, want) {
		u.T.Errorf("agentdeck %s printed %q, want %q", args, got, want)
	}
}

func TestInitNeverOverwrites(t *testing.T) {
	u := newUser(t)
	u.Refused("already exists", "config", "init")
	u.prints("Wrote", "config", "init", "--config", "new/a b.toml")
	u.prints("No mistakes", "config", "check", "--config", "new/a b.toml")
	u.Configure("allow_atuo = true")
	u.Refused(`config.toml:1: unknown key "allow_atuo"; did you mean "allow_auto"?`, "config", "check")
	u.Configure("[profiles.work]\ncommand = ['x']")
	u.Refused("config.toml:1: profiles.work: provider must name", "config", "check")
}

func TestLooseningWaitsForThePersonAcrossRestarts(t *testing.T) {
	u := newUser(t)
	u.Configure("allow_auto = true")
	u.Run("config", "check")
	daemon := u.Daemon()
	u.prints("Nothing waits", "config", "apply") // the first start adopted it

	u.Configure("allow_auto = true\ninbox.answers = true\n[providers.claude]\ncommand = ['other']")
	u.Write(".config/agentdeck/rules/robo.toml", []byte("name = 'robo'\n[prompt]\nbox = '> (.*)'\n[[answer]]\noptions = '(a)'\noption = '(a)'\n[launch]\ncommand = ['robo']\nsafe = {}"))
	const all = awaitsApply + "inbox.answers, providers.claude.command, rules.robo.answer, rules.robo.launch, rules.robo.prompt"
	u.seesProblem(all)
	daemon.Kill()
	daemon = u.Daemon()
	u.seesProblem(all)
	if _, _, err := u.Try("config", "apply"); err == nil {
		t.Error("it was applied with no answer")
	}
	u.prints(`+ providers.claude.command = ["other"]`, "config", "apply", "--yes")
	u.seesProblem("")

	daemon.Kill()
	u.Configure("allow_auto = true\n[providers.claude]\ncommand = ['third']")
	u.prints("- providers.claude.command = [\"other\"]\n+ providers.claude.command = [\"third\"]\nApplied", "config", "apply", "--yes")
	u.Daemon()
	u.seesProblem("")
}

func TestALostStoreApprovesNothing(t *testing.T) {
	for name, content := range map[string]string{"damaged": strings.Repeat("junk", 500), "emptied": ""} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Configure("allow_auto = true")
			u.Write(".local/state/agentdeck/agentdeck.db", []byte(content))
			u.Daemon().Kill()
			u.Daemon()
			u.seesProblem(awaitsApply + "allow_auto")
		})
	}
}

func TestApplyApprovesOnlyWhatItShowed(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	u.Configure("[providers.claude]\ncommand = ['shown']")
	apply := u.Command(u.Program, "config", "apply")
	answer, err := apply.StdinPipe()
	u.Must(err)
	shown, err := apply.StdoutPipe()
	u.Must(err)
	u.Must(apply.Start())
	_, err = bufio.NewReader(shown).ReadString('\n')
	u.Must(err)
	u.Configure("allow_auto = true\n[providers.claude]\ncommand = ['swapped']")
	fmt.Fprintln(answer, "y")
	if apply.Wait() == nil {
		t.Error("apply did not say that more waits")
	}
	u.prints("+ allow_auto = true\n- providers.claude.command = [\"shown\"]\n+ providers.claude.command = [\"swapped\"]", "config", "apply", "--yes")
}

func TestAnAgentCannotApplyTheConfig(t *testing.T) {
	u := newUser(t)
	// Each script is an agent by its name, and runs what it is told.
	obey := []byte("while read -r line; do eval \"$line\"; done\n")
	u.Write("claude", obey)
	u.Write("codex", obey)
	daemon := u.Daemon()
	pane := u.Tmux("new-session", "-dP", "/bin/sh", filepath.Join(u.Home, "claude"))
	u.Sees("claude-1:unknown")
	u.Configure("allow_auto = true")
	for _, running := range []bool{true, false} {
		if !running {
			u.Run("quit")
			u.Must(daemon.Wait())
		}
		said := filepath.Join(u.Root, fmt.Sprint(running))
		u.Tmux("send-keys", "-t", pane, "agentdeck config apply --yes 2>"+said, "Enter")
		u.Wait("the refusal", func() bool {
			text, _ := os.ReadFile(said)
			return strings.Contains(string(text), "this runs under claude-1")
		})
		shared := u.Command("/bin/sh", filepath.Join(u.Home, "codex"), "app-server")
		shared.Stdin = strings.NewReader("agentdeck config apply --yes\n")
		if out, _ := shared.CombinedOutput(); !strings.Contains(string(out), "under an unidentified agent") {
			t.Errorf("under a shared daemon: %s", out)
		}
		u.prints("allow_auto waits", "config", "check")
	}
}

func TestNoSecretIsPrintedOrKept(t *testing.T) {
	u := newUser(t)
	daemon := u.Daemon()
	const doc = `profiles.p = {provider = 'claude', env = {ANY = 'sk-"SECRET', HTTPS_PROXY = 'http://me:SECRET@proxy'}}
push.a.command = ['curl', '-H', 'Authorization: Bearer SECRET']
delegate.allow.claude = ['Bash(curl -u me:SECRET)']`
	var printed strings.Builder
	for _, doc := range []string{doc, strings.ReplaceAll(doc, "SECRET", "SECRET2")} {
		u.Configure(doc)
		u.seesProblem("profiles.p")
		doctor, _, _ := u.Try("doctor") // what it finds depends on the machine
		printed.WriteString(doctor + u.Run("status") + u.Run("config", "check") + u.Run("config", "apply", "--yes"))
		u.seesProblem("")
	}
	out := printed.String()
	if strings.Contains(out, "SECRET") || !strings.Contains(out, `"ANY":"…","HTTPS_PROXY":"http://proxy/…"`) {
		t.Error(out)
	}
	daemon.Kill()
	files, err := filepath.Glob(u.StatePath("agentdeck.*"))
	u.Must(err)
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "SECRET") {
			t.Errorf("%s holds a secret", file)
		}
	}
	u.Daemon()
	u.seesProblem("")
}

func TestASlowSaveOrAnotherConfigRevokesNothing(t *testing.T) {
	u := newUser(t)
	u.Configure("allow_auto = true")
	daemon := u.Daemon()
	u.Configure("")
	u.Run("config", "check") // which has it read
	u.Refused("allow_auto", "new", "claude", "--dir", u.Home, "--mode", "auto", "--yes")
	u.Configure("allow_auto = true")
	u.prints(`"waiting":[]`, "config", "check", "--json")
	daemon.Kill()

	u.Write("other.toml", []byte("inbox.answers = true\nbridge.port = 0"))
	other := u.Spawn("daemon", "--config", filepath.Join(u.Home, "other.toml"))
	u.seesProblem(awaitsApply + "inbox.answers")
	u.Run("config", "apply", "--yes")
	other.Kill()
	u.Daemon()
	u.prints(`"waiting":[]`, "config", "check", "--json")
	u.Configure("allow_auto = true\ninbox.answers = true")
	u.seesProblem(awaitsApply + "inbox.answers")
}

func TestWhatWasTakenOutLongBeforeAStartNeedsApproval(t *testing.T) {
	u := newUser(t)
	u.Configure("allow_auto = true")
	u.Daemon().Kill()
	u.Configure("")
	for _, path := range []string{".config/agentdeck/config.toml", ".config/agentdeck"} {
		u.Must(os.Chtimes(filepath.Join(u.Home, path), time.Time{}, time.Now().Add(-time.Minute)))
	}
	u.Daemon()
	u.Configure("allow_auto = true")
	u.seesProblem(awaitsApply + "allow_auto")
}
