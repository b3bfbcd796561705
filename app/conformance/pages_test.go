package conformance

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/providertest"
)

func TestProvidersPagesShowTheResults(t *testing.T) {
	if *update {
		savePages(t)
	}
	for path, want := range pages(t) {
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run this test with -update", path)
		}
	}
}

func TestOnlyACLIThatPassedIsCalledProvedOrTypedInto(t *testing.T) {
	for _, k := range catalog.Builtin().All() {
		if _, err := os.Stat(pagePath(k.Name)); err != nil {
			t.Errorf("%s has no page in the manual: %v", k.Name, err)
		}
		variants := variantsOf(k.Name)
		if len(variants) == 0 {
			if k.Tested != "" || k.Prompt != nil || k.Answer != nil {
				t.Errorf("%s has no driver, so it may have no tested version, and no prompt or answer rule", k.Name)
			}
			continue
		}
		r := readResults(t, variants[0])
		if r.Version != k.Tested || len(r.Passed) != len(applicable(variants[0])) {
			t.Errorf("%s says that it was proved on %q, but %q passed %v", k.Name, k.Tested, r.Version, r.Passed)
		}
	}
}

func pagePath(name string) string { return repository + "/docs/providers/" + name + ".md" }

func savePages(t *testing.T) {
	for path, page := range pages(t) {
		save(t, path, page)
	}
}

// pages returns, by path, the providers page and that of each proved CLI, with tables of the saved results.
func pages(t *testing.T) map[string][]byte {
	all := map[string][]byte{providersPage: withGenerated(t, providersPage, overview(t))}
	for _, name := range catalog.Builtin().Names() {
		variants := variantsOf(name)
		if len(variants) > 0 {
			all[pagePath(name)] = withGenerated(t, pagePath(name), table(t, variants)+exceptions(variants))
		}
	}
	return all
}

// variantsOf returns each way in which a CLI is run, the plain one first.
func variantsOf(name string) []*providertest.CLI {
	all := slices.Concat(providertest.CLIs(), providertest.Relayed())
	return slices.DeleteFunc(all, func(cli *providertest.CLI) bool { return cli.Provider != name })
}

// overview returns the table with a row for each CLI, the proved ones first.
func overview(t *testing.T) string {
	var proved, unproven strings.Builder
	for _, k := range catalog.Builtin().All() {
		head := fmt.Sprintf("| [%s](providers/%s.md) | `%s` |", k.Label, k.Name, k.Name)
		variants := variantsOf(k.Name)
		if len(variants) == 0 {
			fmt.Fprintf(&unproven, "%s unproven | %s | - | - | %s |\n", head, unprovenStates(k), starts(k))
			continue
		}
		r := readResults(t, variants[0])
		fmt.Fprintf(&proved, "%s %s | %s | %s | %s | %s |\n", head, versions(variants), r.statesShown(), r.numbersShown(), r.controlsShown(), starts(k))
	}
	return "| CLI | Name | Proved on | States | Numbers | Controls | Starts it |\n|---|---|---|---|---|---|---|\n" + proved.String() + unproven.String()
}

func versions(variants []*providertest.CLI) string {
	var all []string
	for _, cli := range variants {
		all = insert(all, cli.Version())
	}
	return strings.Join(all, ", ")
}

func (r *results) statesShown() string {
	var missing []string
	for state := session.NeedsApproval; state > session.Unknown; state-- {
		if !r.States.Has(state) {
			missing = append(missing, "`"+state.String()+"`")
		}
	}
	if len(missing) > 0 {
		return "all but " + strings.Join(missing, ", ")
	}
	return "all"
}

func (r *results) numbersShown() string {
	shown := slices.DeleteFunc([]string{"tokens", "cost", "lines"}, func(name string) bool { return !slices.Contains(r.Numbers, name) })
	if len(shown) == 0 {
		return "-"
	}
	return strings.Join(shown, ", ")
}

func (r *results) controlsShown() string {
	if len(r.controls.Passed) < len(controls) {
		return "not run"
	}
	return "all"
}

func unprovenStates(k *catalog.CLI) string {
	if _, reads := k.Provider.(provider.Explainer); reads {
		return "from its files"
	}
	if _, hooked := k.Provider.(provider.Integrator); hooked {
		return "dialogs; more with hooks"
	}
	return "dialogs"
}

func starts(k *catalog.CLI) string {
	_, lists := k.Provider.(provider.Historian)
	switch {
	case k.Launch == nil:
		return "-"
	case k.Launch.Resume == nil:
		return "New"
	case !lists:
		return "New, Resume by id"
	}
	return "New, Resume"
}

func table(t *testing.T, clis []*providertest.CLI) string {
	var all []results
	for _, cli := range clis {
		all = append(all, readResults(t, cli))
	}
	var b strings.Builder
	row := func(head string, cell func(i int) string) {
		b.WriteString("| " + head + " |")
		for i := range all {
			b.WriteString(" " + cell(i) + " |")
		}
		b.WriteString("\n")
	}
	row("", func(i int) string { return clis[i].Name })
	row("---", func(int) string { return "---" })
	row("Version", func(i int) string { return all[i].Version })
	row("Scenarios passed", func(i int) string { return fmt.Sprint(len(all[i].Passed), " of ", len(applicable(clis[i]))) })
	row("States", func(i int) string { return all[i].statesShown() })
	for _, n := range numbers {
		row("Shows "+n.name, func(i int) string {
			return map[bool]string{true: "yes", false: "no"}[slices.Contains(all[i].Numbers, n.name)]
		})
	}
	row("Controls passed", func(i int) string { return fmt.Sprint(len(all[i].controls.Passed), " of ", len(controls)) })
	row("Race trials, none approved", func(i int) string { return fmt.Sprint(all[i].controls.Trials) })
	return b.String()
}

// exceptions explains the table: its columns, and each scenario that does not apply.
func exceptions(clis []*providertest.CLI) string {
	var b strings.Builder
	b.WriteString("\nA name that ends in `-run` was under `agentdeck run`, and the others in tmux. [Conformance](../conformance.md) describes the scenarios.\n")
	excepted := map[[2]string][]string{}
	for _, cli := range clis {
		for scenario, reason := range cli.Except {
			key := [2]string{scenario, reason}
			excepted[key] = append(excepted[key], cli.Name)
		}
	}
	if len(excepted) > 0 {
		b.WriteString("\n")
	}
	for _, key := range slices.SortedFunc(maps.Keys(excepted), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		to := ""
		if len(excepted[key]) < len(clis) {
			to = " to " + strings.Join(excepted[key], " or ")
		}
		fmt.Fprintf(&b, "- `%s` does not apply%s: %s.\n", key[0], to, key[1])
	}
	return b.String()
}
