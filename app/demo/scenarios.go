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
}

func scenarios() []scenario {
	const s = time.Second
	return []scenario{
		{title: "fix login", dir: "/src/shop", branch: "main", model: "demo-large", priced: true, steps: []step{
			{session.Running, "Read", 3 * s},
			{session.Running, "Edit", 3 * s},
			{session.NeedsApproval, "Bash", 25 * s},
			{session.Running, "Bash", 8 * s},
			{session.Done, "", 30 * s},
		}},
		{title: "修复登录测试", dir: "/src/api", branch: "login-tests", model: "demo-fast", limited: true, steps: []step{
			{session.Running, "Edit", 10 * s},
			{session.Running, "Bash", 8 * s},
			{session.Done, "", 22 * s},
			{session.Running, "", 12 * s},
			{session.NeedsInput, "", 20 * s},
		}},
		{title: "upgrade the payment library", dir: "/src/billing", model: "demo-large", steps: []step{
			{session.Running, "Grep", 24 * s},
			{session.Running, "Edit", 22 * s},
			{session.Error, "", 25 * s},
		}},
		{title: "release notes", dir: "/src/docs", model: "demo-fast", priced: true, steps: []step{
			{session.Idle, "", 50 * s},
			{session.Running, "Read", 30 * s},
		}},
		{title: "round the totals", dir: "/src/billing", model: "demo-large", mode: session.Auto, steps: []step{
			{session.Running, "Edit", 14 * s},
			{session.Running, askTool, 60 * s},
			{session.Running, "Edit", 30 * s},
			{session.Done, "", 40 * s},
		}},
		{title: "review-cart", task: "review-cart", dir: "/src/shop", model: "demo-fast", steps: []step{
			{session.Running, "Read", 35 * s},
			{session.Done, "", 120 * s},
		}},
	}
}
