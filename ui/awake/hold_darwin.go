package awake

import (
	"context"
	"os"
	"os/exec"
	"strconv"

	"agentdeck/core/message"
)

// hold keeps the machine awake until release is called, or the process ends.
// It leaves the screen free to blank and lock.
func hold(context.Context) (release func(), err error) {
	cmd := exec.Command("/usr/bin/caffeinate", "-i", "-w", strconv.Itoa(os.Getpid()))
	if err := cmd.Start(); err != nil {
		return nil, message.New("not_kept_awake", "cannot keep the machine awake: {cause}", err)
	}
	return func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()         // it reports the kill
	}, nil
}
