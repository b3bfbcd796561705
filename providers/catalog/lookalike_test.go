//go:build unix

package catalog

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
)

// install is a program as a package manager leaves it, and a command line that starts it.
type install struct {
	// file is where the program lies. The command's first word is a link to it.
	file, command string
	// interpreter is set if the file is a script.
	interpreter string
	// want is the CLI that it is, or "" for a look-alike.
	want string
}

var installs = []install{
	{file: "lib/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js", interpreter: "node", command: "pi", want: "pi"},
	{file: "opt/pi/pi", command: "pi", want: "pi"},
	{file: "usr/bin/node", command: "pi", want: "pi"}, // once it has set its process title
	{file: "usr/bin/pi", command: "pi 1000000"},
	{file: "src/digits/pi", command: "pi"},
	{file: "src/pi.py", interpreter: "python3", command: "pi.py"},
	{file: "src/pi.js", interpreter: "node", command: "pi.js"},

	{file: "lib/node_modules/@oh-my-pi/pi-coding-agent/dist/cli.js", interpreter: "bun", command: "omp", want: "omp"},
	{file: "usr/bin/omp", command: "omp --get-tasks"},
	{file: "lib/node_modules/@kilocode/cli/bin/.kilo", command: ".kilo", want: "kilo"},
	{file: "home/.kilo/bin/kilo", command: "kilo", want: "kilo"},
	{file: "src/kilo/kilo", command: "kilo kilo.c"},
	{file: "home/.amp/bin/amp", command: "amp", want: "amp"},
	{file: "home/.cargo/bin/amp", command: "amp notes.txt"},
	{file: "usr/bin/amp", command: "amp"},
	{file: "home/.local/bin/goose", command: "goose", want: "goose"},
	{file: "home/.local/bin/goose", command: "goose session --resume", want: "goose"},
	{file: "home/go/bin/goose", command: "goose postgres dbname=shop up"},
	{file: "home/go/bin/goose", command: "goose -dir migrations status"},
	{file: "home/.local/share/cursor-agent/versions/1/node", command: "agent", want: "cursor"},
	{file: "opt/datadog-agent/bin/agent", command: "agent run"},
	{file: "opt/other/other", command: "agent"},
	{file: "src/agent.py", interpreter: "python3", command: "agent.py"},
	{file: "usr/share/cursor/cursor", command: "cursor ."},
	{file: "home/.local/bin/droid", command: "droid", want: "droid"},
	{file: "opt/droid/droid.sh", interpreter: "sh", command: "droid.sh"},

	{file: ".grok/bin/grok-1.0.41", command: "grok", want: "grok"},
	{file: "lib/node_modules/@xai-official/grok/bin/grok-native", command: "grok", want: "grok"},
	{file: "usr/bin/grok", command: "grok -f patterns"},
	{file: "lib/node_modules/@vibe-kit/grok-cli/dist/index.js", interpreter: "node", command: "grok"},

	{file: "lib/node_modules/@moonshot-ai/kimi-code/dist/main.mjs", interpreter: "node", command: "kimi", want: "kimi"},
	{file: "usr/bin/node", command: "kimi-code", want: "kimi"},
	{file: "uv/tools/kimi-cli/bin/kimi", interpreter: "python3", command: "kimi"},
	{file: "usr/bin/kimi", command: "kimi"},

	{file: "lib/node_modules/cline/node_modules/@cline/cli-linux-x64/bin/cline", command: "cline", want: "cline"},
	{file: "lib/node_modules/cline/bin/cline", interpreter: "node", command: "cline"}, // it only starts the program
	{file: "usr/bin/cline", command: "cline"},

	{file: "usr/bin/crush", command: "crush", want: "crush"},
	{file: ".cargo/bin/crush", command: "crush"},
	{file: "venv/bin/crush", interpreter: "python3", command: "crush analyze"},
}

func TestAShortNameMatchesNoOtherProgramOfThatName(t *testing.T) {
	clis := Builtin()
	for _, i := range installs {
		pid := i.start(t)
		var found string
		for _, p := range clis.Scan(pid) {
			found = p.CLI.Name
		}
		if inLineage := clis.Lineage(pid)[0].CLI.Name; found != i.want || inLineage != i.want {
			t.Errorf("%s, from %s: a scan found %q and its lineage has %q; want %q", i.command, i.file, found, inLineage, i.want)
		}
	}
}

// lookalikeVariable makes the test binary a program that only waits for its input to end.
const lookalikeVariable = "AGENTDECK_TEST_LOOKALIKE"

func TestMain(m *testing.M) {
	if os.Getenv(lookalikeVariable) != "" {
		_, _ = os.Stdin.Read(make([]byte, 1)) // it ends either way
		return
	}
	m.Run()
}

// start runs the test binary as the installed program, and returns its pid.
func (i install) start(t *testing.T) int {
	root := t.TempDir()
	args := strings.Fields(i.command)
	file, link := filepath.Join(root, i.file), filepath.Join(root, "links", args[0])
	program := link
	if i.interpreter != "" {
		program = filepath.Join(root, "interpreters", i.interpreter)
		args = append([]string{i.interpreter, link}, args[1:]...)
		placeSelf(t, program)
	}
	placeSelf(t, file)
	must(t, os.MkdirAll(filepath.Dir(link), 0o700))
	must(t, os.Symlink(file, link))
	cmd := &exec.Cmd{Path: program, Args: args, Env: []string{lookalikeVariable + "=1", "GORACE=atexit_sleep_ms=0"}}
	input, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		input.Close()
		_ = cmd.Wait() // only its end matters
	})
	testwait.Until(t, "its command line", func() bool { return len(proc.Args(cmd.Process.Pid)) == len(args) })
	return cmd.Process.Pid
}

// placeSelf puts the test binary at a path, as a file and not as a symbolic link.
func placeSelf(t *testing.T, path string) {
	self, err := os.Executable()
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	if os.Link(self, path) != nil { // it is on another file system
		must(t, exec.Command("cp", self, path).Run())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
