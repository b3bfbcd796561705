package mockmodel

import (
	"regexp"
	"slices"
	"testing"
)

func TestLogHasEachTurnInOrderAndAliasesOnlyWhereTheyComeLast(t *testing.T) {
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) {
			s := Start(t)
			say := func() *Turn { return s.Turn(Say, tools, t.TempDir()) }
			first, second, goOn, summary := say(), say(), say(), say()
			summarize := Alias{Words: regexp.MustCompile(`summarize`), Side: true}
			s.Assign(Alias{Words: regexp.MustCompile(`continue`)}, goOn)
			s.Assign(summarize, summary)
			ask := func(prompt string) { text(t, open(t.Context(), t, s.URL+f.path, f.body, prompt)) }
			askAside := func(prompt string) { text(t, open(t.Context(), t, s.URL+f.sidePath, f.sideBody, prompt)) }

			ask(first.Prompt)
			ask(first.Prompt)
			askAside(first.Prompt + " continue")
			ask("continue " + second.Prompt)
			ask(second.Prompt + " continue")
			askAside("continue summarize")
			ask("summarize " + first.Prompt)
			s.Assign(summarize, nil)
			askAside("summarize")

			var got []*Turn
			for _, arrival := range s.Log() {
				got = append(got, arrival.Turn)
			}
			if want := []*Turn{first, second, goOn, summary, first}; !slices.Equal(got, want) {
				t.Errorf("the log is %v, want %v", got, want)
			}
		})
	}
}
