// Package app joins the providers, the coordinator and the user interfaces into the agentdeck program.
package app

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"agentdeck/app/cli"
	"agentdeck/app/run"
	"agentdeck/app/startup"
	"agentdeck/core/session"
)

// maxError bounds the one line that a failure prints.
const maxError = 2000

// Main runs the program with the given arguments and returns its exit code.
// It must be called on the main goroutine.
func Main(args []string) int {
	if len(args) > 0 && args[0] == "run" { // its program must inherit the environment and the signals as they came
		return run.Main(args[1:])
	}
	startup.Prepare()
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	if err := cli.Run(ctx, args); err != nil {
		fmt.Fprintln(os.Stderr, "agentdeck:", session.Printable(err.Error(), maxError))
		return 1
	}
	return 0
}
