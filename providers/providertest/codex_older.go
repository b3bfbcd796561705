package providertest

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// olderCodex reports whether the Codex that is installed is one such as 0.144, which has no daemon and other tools.
func olderCodex() bool {
	manifest, err := os.ReadFile(filepath.Join(Tools(), "lib/node_modules/@openai/codex/package.json"))
	if err != nil || !isolated() {
		return false
	}
	var minor int
	_, err = fmt.Sscanf(gjson.GetBytes(manifest, "version").Str, "0.%d", &minor)
	return err == nil && minor <= 144
}

// adaptToOlderCodex changes the driver to fit such a version.
func adaptToOlderCodex(cli *CLI) {
	cli.Launcher = true
	cli.NamesConversations = false
	cli.HidesRefusals = true
	cli.Tools = codexToolsWith(call)
	cli.Except = map[string]string{
		"open-question": "its questions always block the turn",
		"clear":         "it records nothing of a new conversation until the first prompt",
		"subagent":      "the mock does not speak this version's tools for subagents",
	}
	cli.Interrupt = press(`Mock reply|esc to interrupt`, "Escape")
}
