// Agentdeck-hook is the small executable for the commands that start often, or once for each agent: report, hold and run.
// It starts in a fraction of agentdeck's time and memory, because it links little; imports_test.go keeps it so.
package main

import (
	"context"
	"fmt"
	"os"

	"agentdeck/app/holdcmd"
	"agentdeck/app/reportcmd"
	"agentdeck/app/run"
)

const exitUsage = 2

func main() {
	os.Exit(dispatch(os.Args[1:]))
}

func dispatch(args []string) int {
	command := ""
	if len(args) > 0 {
		command = args[0]
	}
	switch command {
	case "run":
		return run.Main(args[1:])
	case "report":
		return reportcmd.Main(args[1:])
	case "hold":
		holdcmd.Run(context.Background(), args[1:], os.Stdin, os.Stdout)
		return 0
	case "--help", "-h":
		fmt.Print(usage)
		return 0
	}
	fmt.Fprint(os.Stderr, usage)
	return exitUsage
}

const usage = `agentdeck-hook has three of agentdeck's commands, and starts faster:
  agentdeck-hook ` + reportcmd.Usage + `
  agentdeck-hook ` + holdcmd.Usage + `
  agentdeck-hook ` + run.Usage + `
For all others, use agentdeck.
`
