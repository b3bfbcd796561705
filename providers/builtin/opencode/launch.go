package opencode

import (
	"bytes"
	_ "embed" // for the plugin
)

// safePlugin goes with SAFE on OpenCode 2, which takes a plugin as a folder.
//
//go:embed safe.ts
var safePlugin []byte

const safeFolder = "opencode-safe"

// emptyPlugin is what a server of version 2 loads, so that its terminal loads the tui.ts beside it.
const emptyPlugin = `export default { id: "agentdeck.channel", setup() {} };` + "\n"

// LaunchFiles implements [provider.Launcher]. Each launch brings the plugin, which reaches
// OpenCode's API from inside: a port would be open to every user of the machine.
func (*cli) LaunchFiles() map[string][]byte {
	files := safeFiles()
	files["opencode-channel.ts"] = forOneLaunch(script)
	files["opencode-2-channel/index.ts"] = []byte(emptyPlugin)
	files["opencode-2-channel/tui.ts"] = forOneLaunch(script2)
	return files
}

// forOneLaunch returns the copy of a plugin that gives way to an installed one.
func forOneLaunch(script []byte) []byte {
	return bytes.Replace(bundle(script, ""), []byte("forOneLaunch: boolean = false"), []byte("forOneLaunch: boolean = true"), 1)
}

func safeFiles() map[string][]byte {
	return map[string][]byte{safeFolder + "/index.ts": safePlugin}
}
