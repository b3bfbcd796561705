package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func printStarted(w io.Writer, t protocol.TaskInfo) {
	fmt.Fprintf(w, "%s: started as %s, in %s. ", t.Name, t.Session, strings.ToUpper(string(t.Mode)))
	switch {
	case t.Notice:
		fmt.Fprintln(w, "You will get a notice when it has ended and your own turn is over.")
	case t.StartedBy == session.ThePerson().String():
		fmt.Fprintln(w, "To watch it: agentdeck delegate logs -f", t.Name)
	default:
		fmt.Fprintln(w, "No notice can reach you, so wait for it: agentdeck delegate wait", t.Name)
	}
	if warning := t.Warning(); warning != "" {
		fmt.Fprintln(w, warning)
	}
}

// took is how long a task ran, or has so far.
func took(t protocol.TaskInfo, now time.Time) string { return elapsed(t.Started, cmp.Or(t.Ended, now)) }

func taskHeadline(t protocol.TaskInfo, now time.Time) string {
	if t.Alive {
		return fmt.Sprintf("%s: running for %s, alive as pid %d", t.Name, took(t, now), t.PID)
	}
	headline := fmt.Sprintf("%s: %s after %s", t.Name, t.State, took(t, now))
	if refusals(t) > 0 {
		headline += ", with " + session.RefusedCalls(refusals(t)).Text
	}
	return headline
}

// refusals is zero too where the CLI does not tell.
func refusals(t protocol.TaskInfo) int {
	if t.Refusals == nil {
		return 0
	}
	return *t.Refusals
}

func printTasks(w io.Writer, tasks []protocol.TaskInfo, now time.Time) {
	if len(tasks) == 0 {
		fmt.Fprintln(w, "No tasks. Start one with agentdeck delegate start.")
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tPROVIDER\tSTATE\tFOR\tIN\tOUT\tCOST\tCHANGES\tSTARTED BY")
	for _, t := range tasks {
		state := string(t.State)
		if t.Stalled {
			state += ", stalled"
		}
		if refusals(t) > 0 {
			state += fmt.Sprintf(", %d refused", refusals(t))
		}
		n := formatNumbers(t.Tokens, t.CostUSD, t.Changes)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", t.Name, t.Provider, state, took(t, now), n.columns(), t.StartedBy)
	}
	table.Flush()
}

func printTask(w io.Writer, t protocol.TaskInfo, now time.Time) {
	fmt.Fprintln(w, taskHeadline(t, now))
	if t.Stalled {
		fmt.Fprintf(w, "Warning: it may have stalled, with no output for %s. It times out in %s.\n", elapsed(t.Heard, now), elapsed(now, t.Deadline))
	}
	if t.Error != "" {
		fmt.Fprintln(w, "Error:", t.Error)
	}
	fmt.Fprintf(w, "%s in %s, started by %s in %s\n", cmp.Or(t.Session, t.Provider), strings.ToUpper(string(t.Mode)), t.StartedBy, session.PrintablePath(t.Dir))
	n := formatNumbers(t.Tokens, t.CostUSD, t.Changes)
	refused := "-"
	if t.Refusals != nil {
		refused = strconv.Itoa(*t.Refusals)
	}
	fmt.Fprintf(w, "model %s, in %s, out %s, cost %s, changes %s, refusals %s\n", cmp.Or(t.Model, "-"), n.in, n.out, n.cost, n.changes, refused)
	for _, e := range t.Events {
		printEvent(w, e)
	}
}

// printEvent indents further lines, so that no text can pass for an event.
func printEvent(w io.Writer, e protocol.TaskEvent) {
	head := fmt.Sprintf("%s %-7s ", e.At.Local().Format(time.TimeOnly), e.Kind)
	text := strings.TrimSpace(e.Tool + " " + e.Text)
	fmt.Fprintln(w, head+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(head))))
}

func printTaskResult(w io.Writer, t protocol.TaskInfo) {
	if t.Result != "" {
		fmt.Fprintln(w, strings.TrimRight(t.Result, "\n"))
	}
	switch {
	case t.Part < t.Parts:
		fmt.Fprintf(w, "[that was part %d of %d; ask for part %d next]\n", t.Part, t.Parts, t.Part+1)
	case t.Refusals == nil:
		fmt.Fprintln(w, "[this version of the CLI does not say whether tool calls were refused]")
	case *t.Refusals == 1:
		fmt.Fprintln(w, "[1 tool call was refused, as it would have needed approval]")
	case *t.Refusals > 1:
		fmt.Fprintf(w, "[%d tool calls were refused, as they would have needed approval]\n", *t.Refusals)
	}
}
