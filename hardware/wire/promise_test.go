package wire

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/screen"
)

// testdata/v1.txt is frozen: boards that speak it are on people's desks.
func TestThePinnedExchangeIsStillSpoken(t *testing.T) {
	exchange, err := os.ReadFile("testdata/v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	sides := map[byte]string{}
	for line := range strings.Lines(string(exchange)) {
		sides[line[0]] += strings.TrimSpace(line) + "\n"
	}

	var blank, box screen.Frame
	copy(box[7*screen.Width+10:], []byte{0xff, 0x81, 0xff})
	said := slices.Concat(
		Hello(42, 3*time.Second), Configure(Panel{Contrast: 64, Lit: true, Controller: "ssd1306"}),
		Frame(1, nil, &blank), Frame(2, &blank, &box),
		Configure(Panel{Contrast: 255, Flip: true, Controller: "sh1106"}), Heartbeat(),
	)
	if diff := cmp.Diff(sides[hostStart], string(said)); diff != "" {
		t.Errorf("the computer's side (-pinned +now):\n%s", diff)
	}
	want := []Message{Ready{Protocol, 1, 42, 60}, Ack{1, true}, Ack{2, false}, Button{1, 3, true}, Button{2, 3, false}, HeartbeatReply{60, 2}}
	if diff := cmp.Diff(want, new(Decoder).Feed([]byte(sides[boardStart]))); diff != "" {
		t.Errorf("the board's side (-want +got):\n%s", diff)
	}
}
