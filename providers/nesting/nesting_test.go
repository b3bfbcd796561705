package nesting

import (
	"fmt"
	"strings"
	"testing"

	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
)

func TestAnAgentIsReadInItsSplitOfAnEditor(t *testing.T) {
	const (
		dialog = "Run it?\n❯ 1. Yes\n  2. No\n"
		quoted = "Run it?\n❯ 1. Yes\n  2. No\nrobo>"
		file   = "修复 one\ntwo\n~\n~"
		chrome = "\n!robo [running]  1,1 All\n-- TERMINAL --\n"
	)
	beside := func(left, right string) string {
		var rows []string
		for i, row := range strings.Split(left, "\n") {
			wide := strings.Count(row, "修") * 2
			rows = append(rows, fmt.Sprintf("%-*s|%s", 20-wide, row, strings.Split(right, "\n")[i]))
		}
		return strings.Join(rows, "\n")
	}
	set := rules.MustParse([]byte("name = 'robo'\nscreen = [{state = 'idle', all = ['robo>\\z']}]"))
	for agent, want := range map[string]string{dialog: "needs_input", quoted: "idle"} {
		for where, c := range map[string]struct {
			screen string
			pane   proc.Size
		}{
			"alone":        {agent + chrome, proc.Size{Columns: 20, Rows: 6}},
			"below tabs":   {"tab 1\n" + agent + chrome, proc.Size{Columns: 20, Rows: 7}},
			"above":        {agent + "\n!robo\n" + file + chrome, proc.Size{Columns: 20, Rows: 11}},
			"below":        {file + "\na.txt\n" + agent + chrome, proc.Size{Columns: 20, Rows: 11}},
			"on the left":  {beside(agent, file) + chrome, proc.Size{Columns: 41, Rows: 6}},
			"on the right": {beside(file, agent) + chrome, proc.Size{Columns: 41, Rows: 6}},
		} {
			n := Layout{inner: proc.Size{Columns: 20, Rows: 4}, pane: c.pane}
			if got := n.Read(set, c.screen, "").Screen.States.String(); got != want {
				t.Errorf("%s: got %q, want %q:\n%s", where, got, want, c.screen)
			}
		}
	}
}
