package wire

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/screen"
)

func boardLine(body string) string { return string(appendLine(nil, boardStart, "%s", body)) }

func TestDecoderFindsMessagesAmongNoise(t *testing.T) {
	reply := boardLine("K 60 7")
	for name, tc := range map[string]struct {
		in   string
		want []Message
	}{
		"ready":            {boardLine("ready 1 2 4000000000 61"), []Message{Ready{1, 2, 4000000000, 61}}},
		"acknowledgements": {boardLine("A 5 ok") + boardLine("A 6 bad"), []Message{Ack{5, true}, Ack{6, false}}},
		"buttons":          {boardLine("B 1 3 down") + boardLine("B 2 3 up"), []Message{Button{1, 3, true}, Button{2, 3, false}}},
		"more fields":      {boardLine("K 60 7 later"), []Message{HeartbeatReply{60, 7}}},
		"after a cut line": {reply[:9] + reply, []Message{HeartbeatReply{60, 7}}},
		"after junk":       {"Traceback\r\n!" + strings.Repeat("x", 3000) + reply, []Message{HeartbeatReply{60, 7}}},
		"the REPL's echo":  {">>> " + strings.TrimSpace(string(Hello(1, time.Second))), []Message{Echo{}}},
		"a wrong checksum": {strings.Replace(reply, "60", "61", 1), nil},
		"an unknown type":  {boardLine("Z 1"), nil},
		"a missing field":  {boardLine("K 60"), nil},
		"a fifth button":   {boardLine("B 1 5 down"), nil},
		"a strange motion": {boardLine("B 1 1 left"), nil},
		"too long":         {boardLine("K 60 7" + strings.Repeat(" ", maxLine)), nil},
	} {
		if diff := cmp.Diff(tc.want, new(Decoder).Feed([]byte(tc.in))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestFrameSendsOnlyTheChangedColumns(t *testing.T) {
	var old, next screen.Frame
	next[2*screen.Width+10], next[2*screen.Width+12] = 0xff, 0x03
	lines := strings.Split(strings.TrimSpace(string(Frame(9, &old, &next))), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], "#P 2 10 /wAD*") || !strings.HasPrefix(lines[1], "#S 9 ") {
		t.Errorf("got %q", lines)
	}
}

func TestAWholeFrameIsShortPrintableLines(t *testing.T) {
	frame := screen.Frame(bytes.Repeat([]byte{0x03}, len(screen.Frame{})))
	lines := bytes.Split(bytes.TrimSpace(Frame(999, nil, &frame)), []byte("\n"))
	if len(lines) != 9 {
		t.Errorf("got %d lines, want 8 pages and a show", len(lines))
	}
	for _, line := range lines {
		if len(line) >= maxLine || bytes.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Errorf("bad line %q", line)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	for _, body := range []string{"ready 1 1 7 60", "A 1 ok", "B 1 4 down", "K 0 0", "B -1 0", "*", "!#"} {
		f.Add([]byte("!K 6"), body, 3)
	}
	f.Fuzz(func(t *testing.T, junk []byte, body string, cut int) {
		// The body gets a good checksum, so that it reaches the parser.
		stream := []byte(string(junk) + boardLine(body) + boardLine("K 60 7"))
		whole := new(Decoder).Feed(stream)
		if len(whole) == 0 || whole[len(whole)-1] != (HeartbeatReply{60, 7}) {
			t.Fatalf("did not resync: %v", whole)
		}
		for _, m := range whole {
			if b, ok := m.(Button); ok && (b.Input < 1 || b.Input > 4) {
				t.Fatalf("no such button: %v", b)
			}
		}
		var d Decoder
		at := int(uint(cut) % uint(len(stream)))
		if diff := cmp.Diff(whole, append(d.Feed(stream[:at]), d.Feed(stream[at:])...)); diff != "" {
			t.Fatalf("a split read changed the messages:\n%s", diff)
		}
	})
}
