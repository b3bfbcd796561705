package client

import (
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/screen"
)

func TestAFrameThatComesAloneHasTheLastStatus(t *testing.T) {
	var d viewDecoder
	frame := screen.Frame{1}
	if _, err := d.decode(protocol.Response{Frame: frame[:]}); err == nil {
		t.Error("a first frame was taken with no status")
	}
	status := protocol.StatusOf(deck.Status{Selected: "a-1"})
	if _, err := d.decode(protocol.Response{Frame: frame[:], Status: &status}); err != nil {
		t.Fatal(err)
	}
	frame[0] = 2
	view, err := d.decode(protocol.Response{Frame: frame[:]})
	if err != nil || view.Status.Selected != "a-1" || view.Frame != frame {
		t.Errorf("got %q with the frame %d, %v", view.Status.Selected, view.Frame[0], err)
	}
}
