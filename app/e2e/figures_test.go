//go:build e2e && conformance && linux

package e2e

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// BenchmarkFigures prints the table of docs/performance.md. Each row sets its own length, so it needs -benchtime 1x.
func BenchmarkFigures(b *testing.B) {
	var all table
	for _, row := range []struct {
		name    string
		measure func(*testing.B, *table)
	}{
		{"alert", measureRealAlerts},
		{"screen", measureScreenAlerts},
		{"idle", crowd{agents: 6, doing: idle, window: 2 * sweep, percent: 0.025, mib: 30, private: 8}.measure},
		{"plain", crowd{agents: 6, doing: idle, plain: true, window: 2 * sweep, percent: 0.025}.measure},
		{"server", crowd{agents: 6, doing: idle, server: true, window: sweep, mib: 22}.measure},
		{"others", crowd{agents: 6, doing: idle, others: 500, opensEvery: 10 * time.Second, window: 2 * sweep, percent: 0.05}.measure},
		{"terminals", crowd{agents: 6, doing: idle, opensEvery: time.Second, window: sweep, percent: 0.05}.measure},
		{"listing", measureListing},
		{"idle60", crowd{agents: 60, doing: idle, window: sweep, percent: 0.1, mib: 40, private: 12}.measure},
		{"idle600", crowd{agents: 600, doing: idle, window: sweep, percent: 1, mib: 400}.measure},
		{"window", openWindow{agents: 6, percent: 1.5}.measure},
		{"window600", openWindow{agents: 600, percent: none}.measure},
		{"busy", crowd{agents: 6, doing: busy, window: 10 * time.Second, percent: 1}.measure},
		{"blocked", crowd{agents: 6, doing: blocked, window: 10 * time.Second, percent: 0.3}.measure},
		{"subagents", measureSubagents},
		{"start", measureStart},
		{"frame", measureFrame},
		{"report", measureReport},
		{"run", measureRelay},
		{"commands", measureCommands},
		{"screens", measureScreens},
	} {
		b.Run(row.name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			row.measure(b, &all)
		})
	}
	all.print()
}

// none stands for a target or a baseline that there is not.
const none = math.MaxFloat64

// figure is one number, which should be at most its target, unless more is better.
type figure struct {
	unit                  string
	got, target, baseline float64
	moreIsBetter          bool
}

func (f figure) missed() bool {
	if f.moreIsBetter {
		return f.got < f.target
	}
	return f.got > f.target
}

// table holds lines of cells, apart by tabs.
type table []string

func (t *table) add(work string, figures ...figure) {
	var units, got, targets, baselines []string
	for _, f := range figures {
		units, got = append(units, f.unit), append(got, round(f.got))
		targets, baselines = append(targets, round(f.target)), append(baselines, round(f.baseline))
	}
	var cells []string
	for _, cell := range [][]string{{work}, units, got, targets, baselines} {
		cells = append(cells, strings.Join(cell, " / "))
	}
	if slices.ContainsFunc(figures, figure.missed) {
		cells = append(cells, "MISSED")
	}
	*t = append(*t, strings.Join(cells, "\t")+"\t")
}

func round(x float64) string {
	switch {
	case x == none:
		return "-"
	case x >= 10:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 2, 64)
}

func (t *table) print() {
	load, _ := os.ReadFile("/proc/loadavg") // without it, the figures still stand
	fmt.Printf("\n%d cores, load %.14s\n", runtime.NumCPU(), load)
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "WORK\tUNIT\tFIGURE\tTARGET\tBASELINE\t")
	for _, line := range *t {
		fmt.Fprintln(w, line)
	}
	w.Flush()
}

// percentile is by nearest rank, in milliseconds.
func percentile(took []time.Duration, p int) float64 {
	return ms(slices.Sorted(slices.Values(took))[(len(took)*p+99)/100-1])
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }
