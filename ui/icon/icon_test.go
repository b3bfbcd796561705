package icon

import (
	"bytes"
	"fmt"
	"testing"

	"agentdeck/core/session"
)

func TestEachStateHasItsOwnOutline(t *testing.T) {
	outlines := map[session.State][]bool{}
	for state := session.Unknown; state <= session.NeedsApproval; state++ {
		pixels := Draw(state, 1).Pix
		var outline []bool
		for alpha := 3; alpha < len(pixels); alpha += 4 {
			outline = append(outline, pixels[alpha] > 0x80)
		}
		for other, seen := range outlines {
			differ := 0
			for i := range seen {
				if seen[i] != outline[i] {
					differ++
				}
			}
			if differ < size {
				t.Errorf("%v and %v differ in only %d pixels of outline", state, other, differ)
			}
		}
		outlines[state] = outline
	}
}

func TestBlockedIconsCountToNineAndMore(t *testing.T) {
	seen := map[string]string{}
	for _, state := range []session.State{session.NeedsInput, session.NeedsApproval} {
		for n := 1; n <= 10; n++ {
			name, picture := fmt.Sprint(state, n), string(PNG(Draw(state, n)))
			if other, same := seen[picture]; same {
				t.Errorf("%s looks like %s", name, other)
			}
			seen[picture] = name
		}
	}
}

func TestAPauseShowsOnEveryIcon(t *testing.T) {
	for state := range session.NeedsApproval + 1 {
		if bytes.Equal(Tray(Look{State: state}).Pix, Tray(Look{State: state, Paused: true}).Pix) {
			t.Errorf("%v looks the same while paused", state)
		}
	}
}
