//go:build !conformance

package conformance

import (
	"testing"

	"agentdeck/providers/providertest"
)

func TestMain(m *testing.M) { providertest.Main(m) }
