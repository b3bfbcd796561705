package raise

import (
	"bytes"
	"context"
	"os/exec"
	"runtime"
	"time"

	"agentdeck/core/message"
)

// output runs a program, and returns what it printed.
func output(ctx context.Context, program string, args ...string) (string, error) {
	return outputWith(ctx, nil, program, args...)
}

// outputWith is [output] with another environment.
func outputWith(ctx context.Context, env []string, program string, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = env
	cmd.Stderr = &complaint
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", message.New("program_complained", "{program}: {cause}: {detail}", program, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(bytes.TrimSpace(out)), nil
}

// opensWithin is how long a link's opener has to fail. One that has started a browser stays for as long as that does.
const opensWithin = 2 * time.Second

// openLink has the system open a link in the program that handles its scheme.
func openLink(ctx context.Context, link string) error {
	cmd := exec.Command("xdg-open", link)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", link)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return message.New("program_failed", "{program}: {cause}", cmd.Args[0], err)
		}
		return nil
	case <-time.After(opensWithin):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
