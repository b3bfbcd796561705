package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// starter holds the flags of a command that starts an agent.
type starter struct {
	target
	host, dir, mode string
	confirm         func(question string) error
}

func (s *starter) flags(cmd *cobra.Command, dirUsage string) *cobra.Command {
	cmd.Flags().StringVar(&s.dir, "dir", "", dirUsage)
	cmd.Flags().StringVar(&s.mode, "mode", string(session.Safe), "the `MODE`: safe asks before it acts; auto does not, and needs allow_auto")
	cmd.Flags().StringVar(&s.host, "host", "", "on the machine `NAME`, one of the config's hosts")
	s.confirm = confirmFlag(cmd)
	return s.jsonFlags(cmd)
}

// start completes a launch from the flags, and carries it out.
func (s *starter) start(cmd *cobra.Command, op session.Op, l session.Launch) (err error) {
	if s.host == session.Local {
		s.host = ""
	}
	if l.Host, l.Dir = s.host, s.dir; s.host == "" {
		if l.Dir, err = wholePath(s.dir); err != nil {
			return err
		}
	}
	if l.Mode = session.Mode(strings.ToLower(s.mode)); l.Mode == session.Auto {
		allowed, err := s.allowsAuto(cmd.Context())
		if err != nil {
			return err
		}
		if !allowed {
			return session.AutoOff(s.host)
		}
		if err := s.confirm(fmt.Sprintf("In AUTO, %s edits files and runs commands without asking. Start it?", l.Starter)); err != nil {
			return err
		}
		l.Confirmed = true
	}
	return s.do(cmd, session.Intent{Op: op, Launch: l})
}

func (s *starter) allowsAuto(ctx context.Context) (bool, error) {
	if s.host == "" {
		return protocol.AllowsAuto.Call(ctx, s, protocol.None{})
	}
	far, err := client.Do(ctx, s, session.Intent{Op: session.OpChoices, Launch: session.Launch{Host: s.host}})
	return far.Choices.Auto, err
}

// wholePath also takes a ~ that the shell left alone, as in --dir=~/src.
func wholePath(dir string) (string, error) {
	if p := new(config.Path); dir == "" || p.UnmarshalText([]byte(dir)) == nil {
		return p.Name, nil
	}
	return filepath.Abs(dir)
}

func newCommand() *cobra.Command {
	var s starter
	return s.flags(&cobra.Command{
		Use:   "new PROVIDER --dir DIR",
		Short: "Start an agent in a window of the workspace",
		Long:  "Start an agent in a window of the tmux session agentdeck, or with no tmux, in\na new terminal. PROVIDER is a CLI, or a profile from the config.",
		Example: `  agentdeck new PROVIDER --dir .
  agentdeck new PROVIDER --host build --dir '~/src/shop'`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if s.dir == "" {
				return errors.New("say where with --dir: . for this folder, or on a host a whole path or '~/…'")
			}
			return s.start(cmd, session.OpNew, session.Launch{Starter: args[0]})
		},
	}, "work in the folder `DIR`")
}
