package opencode

import (
	_ "embed" // for the plugin
)

// safePlugin goes with SAFE on OpenCode 2, which takes a plugin as a folder.
//
//go:embed safe.ts
var safePlugin []byte

const safeFolder = "opencode-safe"

// LaunchFiles implements [provider.Launcher].
func (*cli) LaunchFiles() map[string][]byte { return safeFiles() }

func safeFiles() map[string][]byte {
	return map[string][]byte{safeFolder + "/index.ts": safePlugin}
}
