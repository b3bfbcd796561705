package providertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// ownLine is what the user's own status line prints.
const ownLine = "my own line"

// claudeStatusLine drives Claude Code with AgentDeck chained to the user's status line.
func claudeStatusLine() *CLI {
	cli := Claude()
	cli.Name = "claude-statusline"
	cli.Integrated = true
	cli.SavedCost = claudeSavedCost
	// A status line takes the place of the key hints.
	cli.Ready = `(?ms)^❯.*` + ownLine
	cli.Interrupt = press(ownLine, "Escape")
	cli.Configure = func(r *Rig, o Options) (env, args []string) {
		if !r.exists(".claude/settings.json") {
			r.Write(".claude/settings.json", fmt.Appendf(nil, `{"statusLine":{"type":"command","command":"grep -q session_id && echo '%s' # mine"}}`, ownLine))
		}
		return configureClaude(r, o)
	}
	return cli
}

// claudeSavedCost leaves the session, which is when its cost is saved.
func claudeSavedCost(a *Agent) (cost float64) {
	a.Submit("/exit")
	a.rig.Wait("the saved cost", func() bool {
		transcripts, _ := filepath.Glob(filepath.Join(a.rig.Home, ".claude/projects/*/*.jsonl")) // the pattern is valid
		for _, path := range transcripts {
			data, _ := os.ReadFile(path) // it is read again
			for line := range strings.Lines(string(data)) {
				cost = max(cost, gjson.Get(line, "totalCostUSD").Num)
			}
		}
		return cost > 0
	})
	return cost
}

// geminiHooks drives Gemini CLI with AgentDeck's hooks.
func geminiHooks() *CLI {
	cli := Gemini()
	cli.Name = "gemini-hooks"
	cli.Integrated = true
	return cli
}
