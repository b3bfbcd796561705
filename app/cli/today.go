package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/historyclient"
	"agentdeck/core/history"
	"agentdeck/core/session"
)

func todayCommand() *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:   "today",
		Short: "Show today's waiting time, work and cost",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := c.readHistory(cmd, history.Today(time.Now()))
			if err != nil {
				return err
			}
			return c.print(cmd, report, func(w io.Writer) { printToday(w, report) })
		},
	})
}

// readHistory also warns of each machine that is left out, beside whatever is printed.
func (c *target) readHistory(cmd *cobra.Command, q history.Query) (history.Report, error) {
	p, err := c.paths()
	if err != nil {
		return history.Report{}, err
	}
	report, err := historyclient.Read(cmd.Context(), p, q)
	for _, missing := range report.Missing {
		cmd.PrintErrf("agentdeck: the history of %s is left out: %v\n", missing.Host, missing.Why)
	}
	return report, err
}

func printToday(w io.Writer, r history.Report) {
	if len(r.Projects) == 0 {
		fmt.Fprintln(w, "No agent has worked or waited today.")
		printGaps(w, r.Gaps)
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "TODAY\t%s\n", totalsHeader)
	fmt.Fprintf(table, "all\t%s\n", totalsColumns(r.Totals))
	fmt.Fprintf(table, "%s\n", strings.Repeat("\t", strings.Count(totalsHeader, "\t")+1))
	fmt.Fprintf(table, "PROJECT\t%s\n", totalsHeader)
	for _, p := range r.Projects {
		fmt.Fprintf(table, "%s\t%s\n", folderOn(p.Host, p.Dir), totalsColumns(p.Totals))
	}
	fmt.Fprintf(table, "%s\n", strings.Repeat("\t", strings.Count(totalsHeader, "\t")+1))
	fmt.Fprintf(table, "CLI\t%s\n", totalsHeader)
	for _, p := range r.Providers {
		fmt.Fprintf(table, "%s\t%s\n", p.Name, totalsColumns(p.Totals))
	}
	table.Flush()
	printIncomplete(w, r.Totals)
	printGaps(w, r.Gaps)
}

// printGaps says for how long each machine was not watched.
func printGaps(w io.Writer, gaps []history.Gap) {
	var hosts []string
	unwatched := map[string]time.Duration{}
	for _, gap := range gaps {
		if _, listed := unwatched[gap.Host]; !listed {
			hosts = append(hosts, gap.Host)
		}
		unwatched[gap.Host] += gap.To.Sub(gap.From)
	}
	for _, host := range hosts {
		length := unwatched[host].Truncate(time.Second)
		if length == 0 {
			continue
		}
		if host == session.Local {
			host = "This machine"
		}
		fmt.Fprintf(w, "%s was not watched for %s, which counts as neither work nor waiting.\n", host, length)
	}
}
