package cli

import (
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"agentdeck/app/lifecycle"
	"agentdeck/core/session"
)

// configFlag gives cmd the flag --config.
func configFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "config", "", "read the settings from `FILE`")
}

// startFlags gives cmd the flags of a command that starts a coordinator, and returns the options that they fill.
func startFlags(cmd *cobra.Command) *lifecycle.Options {
	o := &lifecycle.Options{Warn: func(err error) { cmd.PrintErrln("agentdeck:", session.PrintableLines(err.Error())) }}
	configFlag(cmd, &o.ConfigFile)
	return o
}

// appFlags is [startFlags] for a command that also shows the app.
func appFlags(cmd *cobra.Command) *lifecycle.Options {
	o := startFlags(cmd)
	cmd.Flags().BoolVar(&o.Hidden, "hidden", false, "start in the tray, with the window closed")
	return o
}

// runInTerminal hands this terminal to a program until it ends.
func runInTerminal(argv []string) error {
	program := exec.Command(argv[0], argv[1:]...)
	program.Stdin = os.Stdin
	program.Stdout = os.Stdout
	program.Stderr = os.Stderr
	return program.Run()
}
