package discover

import (
	"cmp"
	"slices"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/lineage"
)

// anonymous is the provider of a session whose reports name none.
const anonymous = "agent"

// subjectOf picks the process that a report makes a session, when no tracked agent is above its caller.
func subjectOf(clis *catalog.Catalog, chain lineage.Chain, r report.Report) (candidate, bool) {
	if len(chain.CLIs()) > 0 {
		return reportingCLI(clis, chain, r)
	}
	i := chain.Subject(r)
	if i >= len(chain) {
		return candidate{}, false
	}
	label := ""
	if session.ValidName(r.Label) {
		label = r.Label
		i = topmostWithLabel(chain, i, label)
	}
	name := cmp.Or(r.Provider, label, anonymous)
	embedded := r.Hook && label != name // an editor or a server that embeds a CLI runs its integration too
	if !session.ValidName(name) || chain[i].PID <= 1 || embedded {
		return candidate{}, false
	}
	return candidate{Process: chain[i].Process, cli: clis.Named(name), selfReported: true}, true
}

// topmostWithLabel returns the index of the process that was given the label which the one at i has inherited.
func topmostWithLabel(chain lineage.Chain, i int, label string) int {
	for ; i+1 < len(chain); i++ {
		parent := chain[i+1]
		if parent.Label != label || parent.Interactive() || parent.TTY != chain[i].TTY {
			break
		}
	}
	return i
}

// reportingCLI is [subjectOf] for a chain that has a CLI in it.
func reportingCLI(clis *catalog.Catalog, chain lineage.Chain, r report.Report) (candidate, bool) {
	running := chain.CLIs()
	nearest := running[0]
	claimsAnother := r.Provider != "" && r.Provider != nearest.CLI.Name
	if len(running) > 1 || !nearest.CLI.Session || claimsAnother {
		return candidate{}, false
	}
	// As in a pane, a launcher gives way to the program that it starts.
	i := slices.IndexFunc(chain, func(a lineage.Ancestor) bool { return a.IsCLI() && !a.CLI.Script || a.PID == nearest.PID })
	return candidate{Process: chain[i].Process, cli: clis.Named(nearest.CLI.Name)}, true
}
