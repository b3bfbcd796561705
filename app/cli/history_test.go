package cli

import (
	"encoding/csv"
	"strings"
	"testing"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

func TestNoTextInCSVIsAFormulaAndNoUnknownAZero(t *testing.T) {
	for title, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'=1", "a;=1": "a;'=1",
		`fix "a=b", 登录`: `fix "a=b", 登录`,
	} {
		var out strings.Builder
		if err := writeHistoryCSV(&out, []history.SessionReport{{Title: title, Branch: title}}); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		cells := map[string]string{}
		for i, name := range rows[0] {
			cells[name] = rows[1][i]
		}
		if cells["title"] != want || cells["branch"] != want || cells["cost_usd"]+cells["input_tokens"]+cells["lines_added"] != "" {
			t.Errorf("%q gives %q", title, cells)
		}
	}
}

func TestATotalSaysWhatItLacksAndNoCostIsZero(t *testing.T) {
	tokens := &session.Tokens{Input: 900, Output: 40}
	for want, totals := range map[string]history.Totals{
		"900 40 - - -":        {Tokens: tokens, Incomplete: history.Cost},
		"900 40 $1.5000+ - -": {Tokens: tokens, CostUSD: new(1.5), Incomplete: history.Cost},
		"900 40 $0.0001 3 0":  {Tokens: tokens, CostUSD: new(1e-7), LinesAdded: new(int64(3)), LinesRemoved: new(int64(0))},
	} {
		if got := strings.ReplaceAll(totalsColumns(totals), "\t", " "); got != "0s 0s 0s 0 "+want {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
