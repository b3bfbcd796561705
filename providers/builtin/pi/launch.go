package pi

import (
	_ "embed" // for the extension
)

//go:embed ask-first.ts
var askFirst []byte

// LaunchFiles implements [provider.Launcher]. pi never asks by itself, so SAFE loads an extension for that launch alone.
func (*cli) LaunchFiles() map[string][]byte {
	return map[string][]byte{"ask-first.ts": askFirst}
}
