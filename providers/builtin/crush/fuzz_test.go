package crush

import (
	"testing"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

func FuzzOnlyACallInTheReplyIsOpen(f *testing.F) {
	f.Add(`[{"type":"tool_call","data":{"id":"a","name":"edit","input":"{\"file_path\":\"x\"}"}},{"type":"finish","data":{"reason":"tool_use","time":100}}]`,
		`[{"type":"tool_result","data":{"tool_call_id":"a","metadata":"{\"additions\":2,\"removals\":1}"}}]`)
	f.Add(`[{"type":"text","data":{"text":"a"}},{"type":"finish","data":{"reason":"error","message":"Too Many Requests"}}]`, "[]")
	f.Fuzz(func(t *testing.T, reply, result string) {
		var c conversation
		c.settle(record{role: "user"}, record{role: "assistant", parts: gjson.Parse(reply)}, record{role: "tool", parts: gjson.Parse(result)})
		step := c.settled.step()
		if step.States == session.ToolOpen && !gjson.Parse(reply).Get(`#(type=="tool_call")`).Exists() {
			t.Errorf("a call of %q is open", step.Tool)
		}
	})
}
