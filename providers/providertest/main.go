package providertest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"agentdeck/providers/proc"
)

const (
	// toolsEnv names the folder whose bin holds the CLIs. The default is .tools in the repository.
	toolsEnv = "AGENTDECK_TOOLS"
	// stageEnv tells a test binary how far into isolation it is.
	stageEnv = "AGENTDECK_RIG_STAGE"
	// puppetEnv makes a test binary a puppet, and names the socket that directs it.
	puppetEnv = "AGENTDECK_RIG_PUPPET"
)

// Main runs a package's tests. It lets the test binary serve as a stand-in agent.
func Main(m *testing.M) {
	if isHeadlessStandIn() {
		exit(act())
	}
	if socket := os.Getenv(puppetEnv); socket != "" {
		exit(0, obey(socket))
	}
	if !isolated() {
		_ = os.Setenv(proc.TestRootVariable, strconv.Itoa(os.Getpid())) // the name is valid
	}
	os.Exit(m.Run())
}

// MainIsolated is [Main] for packages that start real CLIs. It runs the tests
// with loopback only, and with a process table and a /tmp of their own, so
// that nothing they start can outlive them. It needs Linux, but not root.
func MainIsolated(m *testing.M) {
	if os.Getenv(puppetEnv) != "" || isolated() {
		Main(m)
	}
	repo, err := Repository()
	if err != nil {
		exit(1, err)
	}
	tools, err := filepath.Abs(cmp.Or(os.Getenv(toolsEnv), filepath.Join(repo, ".tools")))
	if err != nil {
		exit(1, err)
	}
	exit(isolate(repo, tools))
}

// Tools returns the folder whose bin holds the real CLIs. It is set once the tests are isolated.
func Tools() string { return os.Getenv(toolsEnv) }

func isolated() bool { return os.Getenv(stageEnv) == "tests" }

func exit(code int, err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "providertest:", err)
		code = 1
	}
	os.Exit(code)
}

// Repository returns the folder that holds go.mod.
func Repository() (string, error) {
	start, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("no go.mod above %s; run the tests with go test", start)
}
