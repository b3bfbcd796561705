package cli

import (
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/remote"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
)

func linkCommand() *cobra.Command {
	var h host
	cmd := &cobra.Command{
		Use:   "link",
		Short: "Serve this machine's agents to another's deck, which runs this over ssh",
		Long: `The far end of a [[hosts]] entry, on standard input and output. It joins this
machine's coordinator, or starts one that outlives it.`,
		Args: arguments(0, 0),
	}
	h.flags(cmd)
	id := cmd.Flags().String("attach", "", "only show the tmux pane of the session `ID` in this terminal")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *id != "" {
			return attach(cmd, *id)
		}
		o, err := h.options()
		if _, stopped := client.Status(cmd.Context(), new(target)); err != nil && stopped != nil {
			return err // a running coordinator keeps its last good config
		}
		start := []string{"daemon"}
		if h.config != "" {
			start = append(start, "--config", o.Config.Path)
		}
		p, err := new(target).paths()
		if err != nil {
			return err
		}
		return remote.Serve(cmd.Context(), p, start, os.Stdin, os.Stdout)
	}
	return cmd
}

func attach(cmd *cobra.Command, id string) error {
	status, err := client.Status(cmd.Context(), new(target))
	if err != nil {
		return err
	}
	s := status.Find(id)
	if s == nil || s.Host != session.Local || s.Pane == "" {
		return fmt.Errorf("no session %q is in a pane of this machine", id)
	}
	words, err := multiplexer.AttachCommand(s)
	if err != nil {
		return err
	}
	tmux := exec.Command(words[0], words[1:]...)
	tmux.Stdin, tmux.Stdout, tmux.Stderr = os.Stdin, os.Stdout, os.Stderr
	return tmux.Run()
}
