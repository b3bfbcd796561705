package self

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"
)

// release is set by the linker in a package.
var release string

// Version returns this program's version. Outside a package it is what Go stamps from the git tag, as in go install.
func Version() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}

// VersionMismatch says that the running AgentDeck's version is not this one, or returns "" if it is.
func VersionMismatch(running string) string {
	if running == Version() {
		return ""
	}
	return fmt.Sprintf("the running AgentDeck is %s, not this %s", cmp.Or(running, "an older version"), Version())
}
