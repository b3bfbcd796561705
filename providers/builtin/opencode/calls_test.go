package opencode

import (
	"testing"

	"agentdeck/providers/provider"
)

func TestATaskHasItsRunningToolAndItsSubagentsRefusals(t *testing.T) {
	const refusal = "The user rejected permission to use this specific tool call."
	versions := map[string]func(*fixture){
		"1": func(f *fixture) {
			f.create("child", "task", "")
			f.step()
			f.tool("bash", "error", `,"error":"`+refusal+`"`)
			f.create("task", nil, taskTitle)
			f.step()
			f.tool("edit", "error", `,"error":"`+refusal+`"`) // the output has this one
			f.step()
			f.tool("bash", "running", "")
		},
		"2": func(f *fixture) {
			f.exec(`CREATE TABLE session_v2 (id, parent_id); CREATE TABLE session_message (session_id, type, data);
				INSERT INTO session_v2 VALUES ('task', NULL), ('child', 'task')`)
			refused := `{"name":"edit","state":{"status":"error","error":{"message":"` + refusal + `"}}}`
			f.exec(`INSERT INTO session_message VALUES ('child', 'assistant', ?), ('task', 'assistant', ?)`,
				`{"content":[`+refused+`]}`, `{"content":[`+refused+`,{"name":"bash","state":{"status":"running"}}]}`)
		},
	}
	for version, write := range versions {
		f := newFixture(t)
		write(f)
		s := &stream{stored: conversation{id: "task"}}
		got := s.ReadCalls(t.Context(), provider.Site{Home: f.Home, Getenv: func(string) string { return "" }})
		if want := (provider.Calls{Running: "bash", Refused: 1}); got != want {
			t.Errorf("version %s: got %+v, want %+v", version, got, want)
		}
	}
}
