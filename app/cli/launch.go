package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/app/workspace"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
)

func launchCommand() *cobra.Command {
	h := host{unattended: true}
	cmd := &cobra.Command{
		Use:   "launch",
		Short: "Make or join the tmux workspace, which keeps the coordinator running",
		Long:  "Make or join the tmux session agentdeck. Its window 0 keeps the coordinator\nrunning, and each new agent gets a window. On a desktop this also starts the tray\nand notifications. Running this twice changes nothing.",
		Args:  arguments(0, 0),
	}
	h.flags(cmd)
	detach := cmd.Flags().BoolP("detach", "d", false, "leave the workspace in the background")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o, err := h.options()
		if err != nil {
			return err
		}
		w, err := launch(cmd, o)
		if err != nil {
			return err
		}
		join := w.Join(os.Getenv("TMUX"))
		if *detach || join == nil || !term.IsTerminal(int(os.Stdin.Fd())) {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The workspace is running. To join it: tmux attach -t", multiplexer.WorkspaceName)
			return err
		}
		client := exec.Command(join[0], join[1:]...)
		client.Stdin, client.Stdout, client.Stderr = os.Stdin, os.Stdout, os.Stderr
		return client.Run()
	}
	return cmd
}

// launch starts all that is not yet running: the workspace with its coordinator, and on a desktop, the app.
func launch(cmd *cobra.Command, o daemon.Options) (multiplexer.Workspace, error) {
	ctx := cmd.Context()
	w, err := findWorkspace() // before another version is stopped
	if err != nil {
		return w, err
	}
	t, err := beginTakeover(ctx, new(target), o.Paths)
	if err != nil {
		return w, err
	}
	if t.door != nil {
		defer t.door.Release()
	}
	if err := openWorkspace(ctx, o); err != nil {
		return w, err
	}
	if _, err := o.Config.Settings(o.Paths.Rules()); err != nil {
		cmd.PrintErrln("agentdeck:", session.PrintableLines(err.Error()))
	}
	err = desktop.StartInTray(ctx, o.Paths, configFlags(o)...)
	if err != nil && (t.hadApp || !errors.Is(err, desktop.ErrNoDesktop)) {
		cmd.PrintErrln("agentdeck: the tray and notifications are not started:", err)
	}
	return w, nil
}

func findWorkspace() (multiplexer.Workspace, error) {
	w, err := multiplexer.FindWorkspace(config.TmuxDir())
	if err != nil {
		return w, fmt.Errorf("%w; agentdeck alone runs without it", err)
	}
	return w, nil
}

// openWorkspace returns once a coordinator answers.
func openWorkspace(ctx context.Context, o daemon.Options) error {
	w, err := findWorkspace()
	if err != nil {
		return err
	}
	program, err := self.Path()
	if err != nil {
		return err
	}
	argv := append([]string{program, "supervise", "--", program, "daemon", "--supervised"}, configFlags(o)...)
	if err := workspace.Open(ctx, w, o.Paths, argv); err != nil {
		return err
	}
	err = client.New(o.Paths).AwaitStart(ctx)
	if errors.Is(err, client.ErrNotRunning) {
		return errors.New("the coordinator does not start; see why with: tmux attach -t " + multiplexer.WorkspaceName + ":0")
	}
	return err
}

func superviseCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "supervise -- COMMAND",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := paths.Find()
			if err != nil {
				return err
			}
			return workspace.Supervise(cmd.Context(), p.Supervisor(), args, cmd.OutOrStdout())
		},
	}
}
