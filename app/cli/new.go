package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/core/session"
)

// launchFlags holds the flags of a command that starts an agent.
type launchFlags struct {
	target
	host, dir, mode string
	prompt          string
	confirm         func(question string) error
}

func (s *launchFlags) flags(cmd *cobra.Command, dirUsage string) *cobra.Command {
	cmd.Flags().StringVar(&s.dir, "dir", "", dirUsage)
	cmd.Flags().StringVar(&s.mode, "mode", string(session.Safe), "in `MODE` safe the agent asks before it acts; in auto it does not, which needs allow_auto in the config")
	cmd.Flags().StringVar(&s.host, "host", "", "start it on the host `NAME` from the config")
	s.confirm = confirmFlag(cmd)
	return s.jsonFlags(cmd)
}

// start completes a launch from the flags, and carries it out.
func (s *launchFlags) start(cmd *cobra.Command, op session.Op, l session.Launch) error {
	l.Host = s.host
	if l.Host == session.Local {
		l.Host = ""
	}
	l.Dir = s.dir
	if l.Host == "" { // a folder on a host is that host's to resolve
		dir, err := config.AbsPath(s.dir)
		if err != nil {
			return err
		}
		l.Dir = dir
	}
	l.Mode = session.Mode(strings.ToLower(s.mode))
	if l.Mode == session.Auto {
		if err := client.CheckAuto(cmd.Context(), s, l.Host); err != nil {
			return err
		}
		if err := s.confirm(autoQuestion(l.Starter)); err != nil {
			return err
		}
		l.Confirmed = true
	}
	err := s.do(cmd, session.Intent{Op: op, Launch: l, Prompt: s.prompt})
	if err != nil && l.Host == "" {
		s.showLastLines(cmd, err)
	}
	return err
}

// showLastLines prints what an agent left on its screen, if the failure is that it exited as it started.
func (c *target) showLastLines(cmd *cobra.Command, failure error) {
	starter, lines := client.LastLines(cmd.Context(), c, failure)
	if len(lines) == 0 {
		return
	}
	cmd.PrintErrf("The last lines of %s:\n", starter)
	for _, line := range lines {
		cmd.PrintErrln("  " + line)
	}
}

func autoQuestion(provider string) string {
	return fmt.Sprintf("In AUTO, %s edits files and runs commands without asking. Start it?", provider)
}

func newCommand() *cobra.Command {
	var s launchFlags
	cmd := s.flags(&cobra.Command{
		Use:   "new PROVIDER --dir DIR [PROMPT]",
		Short: "Start an agent in a new tmux window or terminal",
		Long: `Start an agent in a new window of the tmux session "agentdeck". If tmux is not installed,
a new terminal opens. PROVIDER is a CLI, or a profile from the config.

PROMPT is sent as soon as the agent is ready. If it is -, it is read from standard input.`,
		Example: `  agentdeck new PROVIDER --dir .
  agentdeck new PROVIDER --dir . "fix the login test"
  agentdeck new PROVIDER --host build --dir '~/src/shop'`,
		Args: arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if s.dir == "" {
				return errors.New("--dir is required; use --dir . for this folder, or with --host, an absolute path or '~/…'")
			}
			if len(args) == 2 {
				var err error
				s.prompt, err = readPrompt(cmd, args[1])
				if err != nil {
					return err
				}
			}
			return s.start(cmd, session.OpNew, session.Launch{Starter: args[0]})
		},
	}, "work in the folder `DIR`")
	cmd.SetFlagErrorFunc(textFlagError)
	return cmd
}
