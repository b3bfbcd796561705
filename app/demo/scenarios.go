package demo

import (
	"time"

	"agentdeck/core/session"
)

// scenario is what one scripted agent does, in a loop.
type scenario struct {
	provider, title, dir, model string
	branch, task                string
	mode                        session.Mode
	// priced and limited are set if its CLI tells of cost, and of a limit.
	priced, limited bool
	steps           []step
}

// askTool is the tool of a step in which the agent puts a question in the inbox.
const askTool = "ask_human"

type step struct {
	state session.State
	tool  string
	lasts time.Duration
	// held is the request for approval that waits in the inbox meanwhile, if any.
	held string
}

func scenarios() []scenario {
	const s = time.Second
	return []scenario{
		{title: "fix login", dir: "/src/shop", branch: "main", model: "demo-large", priced: true, steps: []step{
			{state: session.Running, tool: "Read", lasts: 3 * s},
			{state: session.Running, tool: "Edit", lasts: 3 * s},
			{state: session.NeedsApproval, tool: "Bash", lasts: 25 * s},
			{state: session.Running, tool: "Bash", lasts: 8 * s},
			{state: session.Done, lasts: 30 * s},
		}},
		{title: "修复登录测试", dir: "/src/api", branch: "login-tests", model: "demo-fast", limited: true, steps: []step{
			{state: session.Running, tool: "Edit", lasts: 10 * s},
			{state: session.Running, tool: "Bash", lasts: 8 * s},
			{state: session.Done, lasts: 22 * s},
			{state: session.Running, lasts: 12 * s},
			{state: session.NeedsInput, lasts: 20 * s},
		}},
		{title: "upgrade the payment library", dir: "/src/billing", model: "demo-large", steps: []step{
			{state: session.Running, tool: "Grep", lasts: 24 * s},
			{state: session.NeedsApproval, tool: "Bash", lasts: 30 * s, held: "npm install payments@4"},
			{state: session.Running, tool: "Edit", lasts: 10 * s},
			{state: session.Error, lasts: 25 * s},
		}},
		{title: "release notes", dir: "/src/docs", model: "demo-fast", priced: true, steps: []step{
			{state: session.Idle, lasts: 50 * s},
			{state: session.Running, tool: "Read", lasts: 30 * s},
		}},
		{title: "round the totals", dir: "/src/billing", model: "demo-large", mode: session.Auto, steps: []step{
			{state: session.Running, tool: "Edit", lasts: 14 * s},
			{state: session.Running, tool: askTool, lasts: 60 * s},
			{state: session.Running, tool: "Edit", lasts: 30 * s},
			{state: session.Done, lasts: 40 * s},
		}},
		{title: "review-cart", task: "review-cart", dir: "/src/shop", model: "demo-fast", steps: []step{
			{state: session.Running, tool: "Read", lasts: 22 * s},
			{state: session.Done, lasts: 120 * s},
		}},
	}
}
