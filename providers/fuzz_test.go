package providers

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

func FuzzHookPayloads(f *testing.F) {
	f.Add([]byte(`{"hook_event_name":"Notification","notification_type":"ToolPermission","session_id":"a","tool_name":"b","timestamp":"2026-01-02T15:04:05Z"}`))
	f.Add([]byte(`{"session_id":"a","cost":{"total_cost_usd":1.5},"context_window":{"context_window_size":9},
		"rate_limits":{"five_hour":{"used_percentage":1,"resets_at":1800000000}}}`))
	f.Add([]byte(`{"cost":{"total_cost_usd":1e999},"rate_limits":{"five_hour":{"used_percentage":1,"resets_at":1800000000000}}}`))
	names := Builtin().Names()
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, name := range names {
			report, _ := HookReport(name, payload, time.Now())
			if _, err := json.Marshal(report); err != nil {
				t.Errorf("the report of %s cannot be sent: %v", name, err)
			}
		}
	})
}

func FuzzHeadlessStreams(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"b","input":{"command":"c"}}]}}
		{"type":"item.started","item":{"type":"command_execution","id":"a"}}
		{"type":"result","subtype":"success","total_cost_usd":1.5,"usage":{"input_tokens":1}}`)
	clis := builtin()
	f.Fuzz(func(t *testing.T, records string) {
		for _, cli := range clis {
			headless, ok := cli.(provider.Headless)
			if !ok {
				continue
			}
			read := func() (w provider.Work) {
				decoder := headless.Decoder()
				for record := range strings.Lines(records) {
					if gjson.Valid(record) {
						decoder.Decode(gjson.Parse(record), &w)
					}
				}
				return w
			}
			if first, second := read(), read(); !reflect.DeepEqual(first, second) {
				t.Errorf("one run of %s read %+v, and the next %+v", cli.Rules().Name, first, second)
			}
		}
	})
}

func FuzzScreensTitlesAndCommandLines(f *testing.F) {
	f.Add("──────────\n❯ 修复\n──────────\n  esc to interrupt", "node /a/.b-wrapped.js --c")
	c := Builtin()
	f.Fuzz(func(t *testing.T, screen, line string) {
		for _, k := range c.clis {
			k.Process.Match(strings.Split(line, " "))
			k.ReadTitle(line)
			k.ReadScreen(screen)
			if k.Prompt == nil {
				continue
			}
			if in, found := k.Prompt.Read(screen, screen); found && (in.Row > strings.Count(screen, "\n") || in.Empty && in.Holds(line)) {
				t.Errorf("%s finds the box %+v", k.Name, in)
			}
		}
	})
}
