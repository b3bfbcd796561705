package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

const totalsHeader = "WAITED\tLONGEST\tWORKED\tTURNS\tIN\tOUT\tCOST\tADDED\tREMOVED"

// totalsColumns returns the cells under [totalsHeader]. A figure that is not known is a dash, and one that lacks a part has a +.
func totalsColumns(t history.Totals) string {
	const leastShown = 0.0001 // so that a cost is never printed as nothing
	var cost *float64
	if t.CostUSD != nil {
		cost = new(max(*t.CostUSD, leastShown))
	}
	n := formatNumbers(t.Tokens, cost, nil)
	cell := func(text string, figure history.Figures) string {
		if text != "-" && t.Incomplete.Has(figure) {
			return text + "+"
		}
		return text
	}
	return strings.Join([]string{
		wholeSeconds(t.Waited), wholeSeconds(t.LongestWait), wholeSeconds(t.Worked), fmt.Sprint(t.Turns),
		cell(n.in, history.Tokens), cell(n.out, history.Tokens), cell(n.cost, history.Cost),
		cell(cmp.Or(known(t.LinesAdded), "-"), history.LinesAdded), cell(cmp.Or(known(t.LinesRemoved), "-"), history.LinesRemoved),
	}, "\t")
}

func wholeSeconds(s history.Seconds) string { return time.Duration(s).Round(time.Second).String() }

// known prints a number, or nothing for one that is not known.
func known(n *int64) string {
	if n == nil {
		return ""
	}
	return fmt.Sprint(*n)
}

// printIncomplete explains the marks of [totalsColumns].
func printIncomplete(w io.Writer, t history.Totals) {
	var lacking []string
	for _, figure := range []struct {
		figures history.Figures
		name    string
	}{{history.Tokens, "tokens"}, {history.Cost, "cost"}, {history.LinesAdded | history.LinesRemoved, "lines"}} {
		if t.Incomplete.Has(figure.figures) {
			lacking = append(lacking, figure.name)
		}
	}
	if len(lacking) > 0 {
		fmt.Fprintf(w, "Not known for some of the work: %s. A + marks a total that lacks that part.\n", strings.Join(lacking, ", "))
	}
}

// folderOn names a folder, and its machine unless that is this one.
func folderOn(host, dir string) string {
	dir = cmp.Or(session.PrintablePath(dir), "-")
	if host == session.Local {
		return dir
	}
	return host + ":" + dir
}
