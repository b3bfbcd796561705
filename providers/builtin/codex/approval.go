package codex

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// The daemon's requests that can be held. It sends each to every subscriber, and the first answer counts.
const (
	commandApproval = "item/commandExecution/requestApproval"
	changeApproval  = "item/fileChange/requestApproval"
)

// bookkeeping lists the parameters that only name a request, or repeat what is shown.
var bookkeeping = []string{
	"kind", "threadId", "turnId", "itemId", "approvalId", "startedAtMs", "commandActions",
	"availableDecisions", "proposedExecpolicyAmendment", "proposedNetworkPolicyAmendments",
}

// approval is a request of the daemon's, with the JSON of the decision that allows it always.
type approval struct {
	session.Request
	always string
}

func (a approval) decision(d session.Decision) string {
	switch d {
	case session.AllowOnce:
		return `"accept"`
	case session.AllowAlways:
		return a.always
	}
	return `"cancel"` // as the terminal's No, it ends the turn
}

// readApproval returns false for a request that cannot be shown whole, or that takes another kind of answer.
func readApproval(asked, items gjson.Result) (approval, bool) {
	params := asked.Get("params")
	switch asked.Get("method").Str {
	case commandApproval:
		return readCommand(params)
	case changeApproval:
		return readChange(params, items)
	}
	return approval{}, false
}

func readCommand(params gjson.Result) (approval, bool) {
	if params.Get("kind").Str != "command" || params.Get("command").Str == "" {
		return approval{}, false
	}
	var held approval
	held.Text = hookinput.Describe("Run a command", params, bookkeeping...)
	for _, offered := range params.Get("availableDecisions").Array() {
		prefix := offered.Get("acceptWithExecpolicyAmendment.execpolicy_amendment")
		if prefix.IsArray() {
			held.always = offered.Raw
			held.Rule = "Allow every command that starts with " + prefix.Raw + ", in Codex's rules, for every project."
		}
	}
	return held, true
}

func readChange(params, items gjson.Result) (approval, bool) {
	all := items.Array()
	i := slices.IndexFunc(all, func(item gjson.Result) bool { return item.Get("id").Str == params.Get("itemId").Str })
	if i < 0 || len(all[i].Get("changes").Array()) == 0 {
		return approval{}, false
	}
	var held approval
	heading := hookinput.Describe("Edit files", params, bookkeeping...)
	held.Text = hookinput.Describe(strings.TrimSpace(heading), all[i].Get("{changes}"))
	if params.Get("grantRoot").Str == "" {
		held.always = `"acceptForSession"`
		held.Rule = "Allow every edit of these same files, for this session."
	}
	return held, true
}
