package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/core/session"
)

func resumeCommand() *cobra.Command {
	var s launchFlags
	cmd := s.flags(&cobra.Command{
		Use:   "resume PROVIDER [SESSION]",
		Short: "Reopen a past conversation, or all that were open before a reboot",
		Long: `Reopen a past conversation, with the folder and profile that it last had.
SESSION is its id from --list, or the start of that id. The default is the latest one.`,
		Example: `  agentdeck resume PROVIDER --list
  agentdeck resume PROVIDER 3f2a
  agentdeck resume --all`,
		Args: arguments(0, 2),
	}, "work in the folder `DIR`, not the session's own")
	list := cmd.Flags().Bool("list", false, "only list the sessions, newest first")
	all := cmd.Flags().Bool("all", false, "reopen, in SAFE mode, the sessions that a reboot or the end of tmux closed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		l := session.Launch{Host: s.host, Starter: optional(args, 0), Conversation: optional(args, 1)}
		switch {
		case *all && (len(args) > 0 || s.dir != "" || s.mode != string(session.Safe)):
			return errors.New("--all reopens each session in SAFE, where it was; give it no provider, folder or mode")
		case !*all && l.Starter == "":
			return fmt.Errorf("usage: %s, or agentdeck resume --all", cmd.UseLine())
		case !*all && !*list:
			return s.start(cmd, session.OpResume, l)
		}
		found, err := client.Do(cmd.Context(), &s, session.Intent{Op: session.OpHistory, Launch: l})
		if err != nil {
			return err
		}
		past := found.Choices.Past
		if *list || len(past) == 0 {
			return s.print(cmd, append([]session.Past{}, past...), func(w io.Writer) { printPast(w, past) })
		}
		err = client.Reopen(cmd.Context(), &s, s.host, past, func(result session.Result) error { return s.printResult(cmd, result) })
		if err != nil && s.host == "" {
			s.showLastLines(cmd, err)
		}
		return err
	}
	return cmd
}

func printPast(w io.Writer, past []session.Past) {
	if len(past) == 0 {
		fmt.Fprintln(w, "There is no session to reopen.")
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SESSION\tLAST USED\tWITH\tFOLDER\tTITLE")
	for _, p := range past {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", session.Printable(p.ID, len(p.ID)), p.At.Format("2006-01-02 15:04"),
			cmp.Or(p.Profile, p.Provider), session.Printable(p.Dir, len(p.Dir)), p.Title)
	}
	table.Flush()
}
