//go:build !windows

package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/app/detach"
	"agentdeck/core/quote"
)

// askWithin is how long the login shell may take to say what its variables are.
const askWithin = 8 * time.Second

// inLoginShell returns the command that has /bin/sh run code with the variables of the user's
// login shell. That is interactive too, since many people set PATH only for such a shell.
// name, a plain word, ends the command line of /bin/sh.
func inLoginShell(code, name string) []string {
	handOver := `exec /bin/sh -c 'eval "$AGENTDECK_RUN"' ` + name // reads the same in every shell
	shell := cmp.Or(os.Getenv("SHELL"), "/bin/sh")
	argv := []string{"/usr/bin/env", "AGENTDECK_RUN=" + code, shell}
	if strings.HasSuffix(filepath.Base(shell), "csh") { // it takes -l only as its sole argument
		return append(argv, "-i", "-c", "if (-r /etc/csh.login) source /etc/csh.login\nif (-r ~/.login) source ~/.login\n"+handOver)
	}
	return append(argv, "-l", "-i", "-c", handOver)
}

// keepPath adds our own PATH after the login shell's, since some systems' profiles start it afresh.
func keepPath() string {
	var code strings.Builder
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			fmt.Fprintf(&code, "case :$PATH: in *:%[1]s:*) ;; *) PATH=$PATH:%[1]s ;; esac\n", quote.POSIX(dir))
		}
	}
	return code.String()
}

// LoginEnv returns the variables of the user's login shell, or if that does not answer, our own.
func LoginEnv(ctx context.Context, home string) (env map[string]string, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, askWithin)
	defer cancel()
	mark := rand.Text() // start-up files may print too
	argv := inLoginShell(fmt.Sprintf("unset AGENTDECK_RUN\n%sprintf %[2]s; /usr/bin/env -0 && printf %[2]s", keepPath(), mark), "sh")
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = home
	cmd.WaitDelay = pollEvery // what they start may keep the pipe
	cmd.SysProcAttr = detach.Attr()
	out, _ := cmd.Output() // only the answer counts
	_, rest, _ := strings.Cut(string(out), mark)
	answer, _, answered := strings.Cut(rest, "\x00"+mark)
	if !answered {
		return Variables(os.Environ()), false
	}
	return Variables(strings.Split(answer, "\x00")), true
}

// withEnv returns a command that runs argv with our own values of the named variables, whatever tmux's are.
func withEnv(names []string, argv []string) []string {
	var unset, set []string
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			set = append(set, name+"="+value)
		} else {
			unset = append(unset, "-u", name)
		}
	}
	return slices.Concat([]string{"/usr/bin/env"}, unset, set, argv)
}
