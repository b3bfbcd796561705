package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/historyclient"
	"agentdeck/core/history"
	"agentdeck/core/session"
)

func historyCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:     "history",
		Short:   "List past and present sessions, with their waiting time, work and cost",
		Example: "  agentdeck history --since 7d\n  agentdeck history --since 2026-03-01 --csv > march.csv",
		Args:    subcommandsOnly,
	})
	since := cmd.Flags().String("since", "", "count only from `TIME`, such as 7d, 3h, yesterday or 2026-03-01")
	asCSV := cmd.Flags().Bool("csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("csv", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		q := history.Query{Sessions: true}
		if cmd.Flags().Changed("since") {
			q.Since, err = history.ParseSince(*since, time.Now())
			if err != nil {
				return err
			}
		}
		report, err := c.readHistory(cmd, q)
		if err != nil {
			return err
		}
		if *asCSV {
			return writeHistoryCSV(cmd.OutOrStdout(), report.Sessions)
		}
		sessions := append([]history.SessionReport{}, report.Sessions...) // never null
		return c.print(cmd, sessions, func(w io.Writer) { printHistory(w, report) })
	}
	cmd.AddCommand(historyClearCommand())
	return cmd
}

func historyClearCommand() *cobra.Command {
	var c target
	cmd := c.flags(&cobra.Command{Use: "clear", Short: "Delete the history, without asking first", Args: arguments(0, 0)})
	host := cmd.Flags().String("host", "", "delete the history of the host `NAME` instead")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := c.paths()
		if err != nil {
			return err
		}
		if err := historyclient.Clear(cmd.Context(), p, *host); err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "History cleared")
		return err
	}
	return cmd
}

func printHistory(w io.Writer, r history.Report) {
	if len(r.Sessions) == 0 {
		fmt.Fprintln(w, "No sessions in that time.")
		return
	}
	const minute = "2006-01-02 15:04"
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "ID\tSTARTED\t%s\tFOLDER\tTITLE\n", totalsHeader)
	for _, s := range r.Sessions {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.ID, s.Started.Local().Format(minute), totalsColumns(s.Totals), folderOn(s.Host, s.Dir), s.Title)
	}
	fmt.Fprintf(table, "all\t\t%s\t\t\n", totalsColumns(r.Totals))
	table.Flush()
	printIncomplete(w, r.Totals)
}

// writeHistoryCSV leaves a cell empty where a number is not known.
func writeHistoryCSV(w io.Writer, sessions []history.SessionReport) error {
	rows := [][]string{{
		"id", "host", "provider", "title", "dir", "branch", "model", "started", "ended",
		"waited_seconds", "longest_wait_seconds", "worked_seconds", "turns",
		"input_tokens", "cached_tokens", "output_tokens", "cost_usd", "lines_added", "lines_removed", "incomplete",
	}}
	for _, s := range sessions {
		var input, cached, output *int64
		if s.Tokens != nil {
			input, cached, output = &s.Tokens.Input, &s.Tokens.Cached, &s.Tokens.Output
		}
		cost := ""
		if s.CostUSD != nil {
			cost = csvNumber(*s.CostUSD)
		}
		rows = append(rows, []string{
			csvText(s.ID), csvText(s.Host), csvText(s.Provider), csvText(s.Title), csvText(s.Dir), csvText(s.Branch), csvText(s.Model),
			csvTime(s.Started), csvTime(s.Ended),
			csvSeconds(s.Waited), csvSeconds(s.LongestWait), csvSeconds(s.Worked), strconv.Itoa(s.Turns),
			known(input), known(cached), known(output), cost, known(s.LinesAdded), known(s.LinesRemoved), strings.Join(s.Incomplete.Names(), " "),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// csvText keeps a spreadsheet from taking text for a formula. In some languages a spreadsheet splits cells at semicolons.
func csvText(text string) string {
	parts := strings.Split(session.PrintablePath(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

func csvTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.RFC3339)
}

func csvSeconds(s history.Seconds) string {
	return csvNumber(time.Duration(s).Round(time.Millisecond).Seconds())
}

func csvNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
