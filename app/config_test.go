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
	if got := u.run(args...); !strings.Contains(got, want) {
		u.T.Errorf("agentdeck %s printed %q, want %q", args, got, want)
	}
}

func TestInitNeverOverwrites(t *testing.T) {
	u := newUser(t)
	u.refused("is there already", "config", "init")
	u.prints("Wrote", "config", "init", "--config", "new/a b.toml")
	u.prints("No mistakes", "config", "check", "--config", "new/a b.toml")
	u.configure("allow_atuo = true")
	u.refused(`config.toml:1: unknown key "allow_atuo"; did you mean "allow_auto"?`, "config", "check")
	u.configure("[profiles.work]\ncommand = ['x']")
	u.refused("config.toml:1: profiles.work: provider must name", "config", "check")
}

func TestLooseningWaitsForThePersonAcrossRestarts(t *testing.T) {
	u := newUser(t)
	u.configure("allow_auto = true")
	u.run("config", "check")
	daemon := u.daemon()
	u.prints("Nothing waits", "config", "apply") // the first start adopted it

	u.configure("allow_auto = true\ninbox.answers = true\n[providers.claude]\ncommand = ['other']")
	u.Write(".config/agentdeck/rules/robo.toml", []byte("name = 'robo'\n[prompt]\nbox = '> (.*)'\n[[answer]]\noptions = '(a)'\noption = '(a)'\n[launch]\ncommand = ['robo']\nsafe = {}"))
	const all = awaitsApply + "inbox.answers, providers.claude.command, rules.robo.answer, rules.robo.launch, rules.robo.prompt"
	u.seesProblem(all)
	daemon.kill()
	daemon = u.daemon()
	u.seesProblem(all)
	if _, _, err := u.try("config", "apply"); err == nil {
		t.Error("it was applied with no answer")
	}
	u.prints(`+ providers.claude.command = ["other"]`, "config", "apply", "--yes")
	u.seesProblem("")

	daemon.kill()
	u.configure("allow_auto = true\n[providers.claude]\ncommand = ['third']")
	u.prints("- providers.claude.command = [\"other\"]\n+ providers.claude.command = [\"third\"]\nApplied", "config", "apply", "--yes")
	u.daemon()
	u.seesProblem("")
}

func TestALostStoreApprovesNothing(t *testing.T) {
	for name, content := range map[string]string{"damaged": strings.Repeat("junk", 500), "emptied": ""} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.configure("allow_auto = true")
			u.Write(".local/state/agentdeck/agentdeck.db", []byte(content))
			u.daemon().kill()
			u.daemon()
			u.seesProblem(awaitsApply + "allow_auto")
		})
	}
}

func TestApplyApprovesOnlyWhatItShowed(t *testing.T) {
	u := newUser(t)
	u.daemon()
	u.configure("[providers.claude]\ncommand = ['shown']")
	apply := u.Command(u.program, "config", "apply")
	answer, err := apply.StdinPipe()
	u.must(err)
	shown, err := apply.StdoutPipe()
	u.must(err)
	u.must(apply.Start())
	_, err = bufio.NewReader(shown).ReadString('\n')
	u.must(err)
	u.configure("allow_auto = true\n[providers.claude]\ncommand = ['swapped']")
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
	daemon := u.daemon()
	pane := u.Tmux("new-session", "-dP", "/bin/sh", filepath.Join(u.Home, "claude"))
	u.sees("claude-1:unknown")
	u.configure("allow_auto = true")
	for _, running := range []bool{true, false} {
		if !running {
			u.run("quit")
			u.must(<-daemon.ended)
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
	daemon := u.daemon()
	const doc = `profiles.p = {provider = 'claude', env = {ANY = 'sk-"SECRET', HTTPS_PROXY = 'http://me:SECRET@proxy'}}
push.a.command = ['curl', '-H', 'Authorization: Bearer SECRET']
delegate.allow.claude = ['Bash(curl -u me:SECRET)']`
	var printed strings.Builder
	for _, doc := range []string{doc, strings.ReplaceAll(doc, "SECRET", "SECRET2")} {
		u.configure(doc)
		u.seesProblem("profiles.p")
		doctor, _, _ := u.try("doctor") // what it finds depends on the machine
		printed.WriteString(doctor + u.run("status") + u.run("config", "check") + u.run("config", "apply", "--yes"))
		u.seesProblem("")
	}
	out := printed.String()
	if strings.Contains(out, "SECRET") || !strings.Contains(out, `"ANY":"…","HTTPS_PROXY":"http://proxy/…"`) {
		t.Error(out)
	}
	daemon.kill()
	files, err := filepath.Glob(u.statePath("agentdeck.*"))
	u.must(err)
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "SECRET") {
			t.Errorf("%s holds a secret", file)
		}
	}
	u.daemon()
	u.seesProblem("")
}

func TestASlowSaveOrAnotherConfigRevokesNothing(t *testing.T) {
	u := newUser(t)
	u.configure("allow_auto = true")
	daemon := u.daemon()
	u.configure("")
	u.run("config", "check") // which has it read
	u.refused("allow_auto", "new", "claude", "--dir", u.Home, "--mode", "auto", "--yes")
	u.configure("allow_auto = true")
	u.prints(`"waiting":[]`, "config", "check", "--json")
	daemon.kill()

	u.Write("other.toml", []byte("inbox.answers = true\nbridge.port = 0"))
	other := u.start("daemon", "--config", filepath.Join(u.Home, "other.toml"))
	u.seesProblem(awaitsApply + "inbox.answers")
	u.run("config", "apply", "--yes")
	other.kill()
	u.daemon()
	u.prints(`"waiting":[]`, "config", "check", "--json")
	u.configure("allow_auto = true\ninbox.answers = true")
	u.seesProblem(awaitsApply + "inbox.answers")
}

func TestWhatWasTakenOutLongBeforeAStartNeedsApproval(t *testing.T) {
	u := newUser(t)
	u.configure("allow_auto = true")
	u.daemon().kill()
	u.configure("")
	for _, path := range []string{".config/agentdeck/config.toml", ".config/agentdeck"} {
		u.must(os.Chtimes(filepath.Join(u.Home, path), time.Time{}, time.Now().Add(-time.Minute)))
	}
	u.daemon()
	u.configure("allow_auto = true")
	u.seesProblem(awaitsApply + "allow_auto")
}
