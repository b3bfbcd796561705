package frame_test

import (
	"testing"

	"agentdeck/ui/window/windowtest"
)

func TestShot(t *testing.T) {
	w := windowtest.Open(t, windowtest.Options{})
	w.AwaitText("Try the demo")
	w.Shot("frame")
}
