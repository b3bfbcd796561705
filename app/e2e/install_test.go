//go:build e2e && !conformance && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// installedVariable tells a test that it is its own second run, as the user of an installed program.
const installedVariable = "AGENTDECK_E2E_INSTALLED"

func TestTheDebDoesTheMainJobForAnOrdinaryUser(t *testing.T) {
	in := newInstaller(t, "dpkg-deb", "desktop-file-validate", ".tools/bin/nfpm")
	if in == nil {
		return
	}
	before := in.run(in.repo, "git", "status", "--porcelain")
	in.run(in.repo, "env", "DIST="+in.path("dist"), "packaging/package.sh", "deb")
	if after := in.run(in.repo, "git", "status", "--porcelain"); after != before {
		t.Errorf("packaging changed the checkout:\n%s", after)
	}
	debs, _ := filepath.Glob(in.path("dist/*.deb")) // the pattern is valid
	if len(debs) != 1 {
		t.Fatalf("got the packages %q", debs)
	}
	in.run(in.dir, "dpkg-deb", "--extract", debs[0], "root")
	in.run(in.dir, "desktop-file-validate", "root/usr/share/applications/agentdeck.desktop")
	for _, file := range []string{
		"lib/udev/rules.d/70-agentdeck.rules", "share/icons/hicolor/256x256/apps/agentdeck.png",
		"share/bash-completion/completions/agentdeck", "share/zsh/vendor-completions/_agentdeck",
		"share/fish/vendor_completions.d/agentdeck.fish", "share/doc/agentdeck/LICENSE", "share/doc/agentdeck/OFL.txt",
	} {
		if info, err := os.Stat(in.path("root/usr/" + file)); err != nil || info.Size() == 0 || info.Mode() != 0o644 {
			t.Errorf("%s is missing, empty or not for all to read: %v", file, err)
		}
	}
	version := in.run(in.dir, "dpkg-deb", "--field", debs[0], "Version")
	in.run(in.dir, in.path("root/usr/bin/agentdeck-hook"), "--help")
	in.use("root/usr/bin/agentdeck", strings.ReplaceAll(version, "~", "-"))
}

func TestGoInstallFromACloneDoesTheMainJobForAnOrdinaryUser(t *testing.T) {
	in := newInstaller(t)
	if in == nil {
		return
	}
	in.run(in.dir, "git", "clone", "--quiet", "--no-tags", "file://"+in.repo, "clone")
	in.run(in.path("clone"), "git", "tag", "--no-sign", "v1.2.3")
	in.run(in.path("clone"), "env", "GOBIN="+in.path("go/bin"), "CGO_ENABLED=1", "go", "install", "-buildvcs=true", ".")
	in.run(in.dir, "rm", "-rf", "clone")
	in.use("go/bin/agentdeck", "1.2.3")
}

// installer puts the program in a throwaway folder that any user can read.
type installer struct {
	t         *testing.T
	repo, dir string
}

// newInstaller returns nil in the test's second run, once it has done the main job.
// Tools with a slash are below the repository.
func newInstaller(t *testing.T, tools ...string) *installer {
	if version := os.Getenv(installedVariable); version != "" {
		mainJob(t, version)
		return nil
	}
	repo, err := providertest.Repository()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(repo)
	r := &rig{apptest.New(t, "")}
	r.Need(append(tools, "git", "dunst", "Xvfb")...)
	r.Must(os.Chmod(r.Root, 0o755))
	return &installer{t, repo, r.Root}
}

func (in *installer) path(name string) string { return filepath.Join(in.dir, name) }

func (in *installer) run(dir, program string, args ...string) string {
	in.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		in.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

// use runs this test again on the installed program, away from the checkout, and if we are root, as nobody.
func (in *installer) use(program, version string) {
	self, err := os.Executable()
	if err != nil {
		in.t.Fatal(err)
	}
	in.run(in.dir, "install", self, "tests")
	in.run(in.repo, "cp", "-R", "app/e2e/testdata", in.dir)
	cmd := exec.Command(in.path("tests"), "-test.v", "-test.run", "^"+in.t.Name()+"$")
	cmd.Dir = in.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "AGENTDECK_BIN=" + in.path(program), installedVariable + "=" + version}
	if os.Getuid() == 0 {
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	if out, err := cmd.CombinedOutput(); err != nil || !regexp.MustCompile(`(?m)^--- PASS`).Match(out) {
		in.t.Errorf("as its user: %v\n%s", err, out)
	}
}

// mainJob follows an approval from its notification to its terminal. Any command that writes to stderr fails it.
func mainJob(t *testing.T, version string) {
	if os.Getuid() == 0 {
		t.Fatal("the user is root")
	}
	d := newDesktop(t)
	if got := d.RunProgram(d.Program, "--version"); got != "agentdeck "+version {
		t.Errorf("got %q, want the version %s", got, version)
	}
	d.RunProgram(d.Program, "--help")
	notifications := d.startDunst()
	app := d.StartApp()
	d.awaitFrame()
	agent := d.StandIn(providertest.Options{})
	terminal := d.attach("Agent", agent.Pane)
	d.AwaitState("claude-1", session.Idle)
	d.xterm("Other", "sh")

	agent.Set(session.NeedsApproval)
	d.AwaitState("claude-1", session.NeedsApproval)
	notifications.await(1)
	d.RunProgram(d.Program, "focus")
	d.awaitActive(terminal)

	d.RunProgram(d.Program, "quit")
	d.Wait("the app to end", func() bool { return !app.Running() })
	if app.Wait() != nil || app.Printed() != "" {
		t.Errorf("the app ended with %v, and printed %q", app.Wait(), app.Printed())
	}
}
