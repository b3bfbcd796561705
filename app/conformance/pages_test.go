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

// pages returns, by path, the providers page and that of each proved CLI, with the saved results.
func pages(t *testing.T) map[string][]byte {
	all := map[string][]byte{providersPage: withGenerated(t, providersPage, overview(t)+rareScenarioNote())}
	for _, name := range catalog.Builtin().Names() {
		variants := variantsOf(name)
		if len(variants) > 0 {
			all[pagePath(name)] = withGenerated(t, pagePath(name), proof(t, variants)+exceptions(variants))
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

func (r *results) statesMissing() []string {
	var missing []string
	for state := session.NeedsApproval; state > session.Unknown; state-- {
		if !r.States.Has(state) {
			missing = append(missing, "`"+state.String()+"`")
		}
	}
	return missing
}

func (r *results) statesShown() string {
	if missing := r.statesMissing(); len(missing) > 0 {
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

// proof returns a paragraph for each group of variants that had the same results.
func proof(t *testing.T, clis []*providertest.CLI) string {
	var summaries []string
	trials := map[string][]string{}
	for _, cli := range clis {
		r := readResults(t, cli)
		summary := r.summary(cli)
		if trials[summary] == nil {
			summaries = append(summaries, summary)
		}
		trials[summary] = append(trials[summary], fmt.Sprintf("%d as `%s`", r.controls.Trials, cli.Name))
	}
	var paragraphs []string
	for _, summary := range summaries {
		paragraphs = append(paragraphs, summary+" Race trials: "+strings.Join(trials[summary], ", ")+".\n")
	}
	return strings.Join(paragraphs, "\n")
}

// summary says what passed, and names any state or number that never showed.
func (r *results) summary(cli *providertest.CLI) string {
	text := fmt.Sprintf("Version %s passed %d of %d scenarios and %d of %d controls.",
		r.Version, len(r.Passed), len(applicable(cli)), len(r.controls.Passed), len(controls))
	missing := r.statesMissing()
	for _, n := range numbers {
		if !slices.Contains(r.Numbers, n.name) {
			missing = append(missing, n.name)
		}
	}
	if len(missing) > 0 {
		text += " AgentDeck cannot show these for it: " + strings.Join(missing, ", ") + "."
	}
	return text
}

// rareScenario applies to so few CLIs that the providers page names those, and the others' pages leave it out.
const rareScenario = "open-question"

func rareScenarioNote() string {
	var names []string
	for _, cli := range providertest.CLIs() {
		if cli.Except[rareScenario] == "" {
			names = insert(names, "`"+cli.Provider+"`")
		}
	}
	return fmt.Sprintf("\nOnly %s can go on working while its question waits, so the others are not tested for that.\n", strings.Join(names, ", "))
}

// exceptions lists the scenarios that do not apply, each with its reason.
func exceptions(clis []*providertest.CLI) string {
	var b strings.Builder
	excepted := map[[2]string][]string{}
	for _, cli := range clis {
		for scenario, reason := range cli.Except {
			if scenario == rareScenario {
				continue
			}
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
