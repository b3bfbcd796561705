//go:build e2e && !conformance && linux

package e2e

import (
	"testing"

	"agentdeck/providers/providertest"
)

func TestMain(m *testing.M) { providertest.Main(m) }
