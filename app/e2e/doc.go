// Package e2e tests the real binary with real windows and servers. Its tests
// have the build tag e2e, and those that run vendor CLIs also conformance.
//
// AGENTDECK_BIN names the binary, which is built if that is unset.
// AGENTDECK_SCREENSHOTS names a folder for screenshots.
package e2e
