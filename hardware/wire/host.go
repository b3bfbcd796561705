// Package wire encodes what the host says to the board, and decodes what the
// board answers. docs/wire-protocol.md is the specification.
package wire

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"time"

	"agentdeck/core/screen"
)

// Protocol is the version of the protocol that this package speaks.
const Protocol = 1

const (
	hostStart  = '#' // a comment, should the line land in the REPL
	boardStart = '!'
	maxLine    = 200
)

// Hello starts a session, which the board ends after timeout without a line.
func Hello(nonce uint32, timeout time.Duration) []byte {
	return appendLine(nil, hostStart, "H %d %d", nonce, timeout.Milliseconds())
}

// Heartbeat asks for a [HeartbeatReply].
func Heartbeat() []byte { return appendLine(nil, hostStart, "K") }

// Panel is how the display is driven.
type Panel struct {
	Contrast   uint8
	Lit, Flip  bool
	Controller string
}

// Configure sets the panel up.
func Configure(p Panel) []byte {
	return appendLine(nil, hostStart, "C %d %d %d %s", p.Contrast, bit(p.Lit), bit(p.Flip), p.Controller)
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

// Frame returns the lines that change the board's picture from old to next, and ask
// for an [Ack]. Only the changed part of each page is sent, or all of it if old is nil.
func Frame(seq int, old, next *screen.Frame) []byte {
	var out []byte
	for page := range screen.Height / 8 {
		start := page * screen.Width
		from, to := start, start+screen.Width
		for old != nil && from < to && old[from] == next[from] {
			from++
		}
		for old != nil && from < to && old[to-1] == next[to-1] {
			to--
		}
		if from < to {
			out = appendLine(out, hostStart, "P %d %d %s", page, from-start, base64.StdEncoding.EncodeToString(next[from:to]))
		}
	}
	return appendLine(out, hostStart, "S %d %08x", seq, crc32.ChecksumIEEE(next[:]))
}

func appendLine(out []byte, start byte, format string, args ...any) []byte {
	out = append(out, start)
	body := len(out)
	out = fmt.Appendf(out, format, args...)
	return append(appendTrailer(out, out[body:]), '\n')
}

func appendTrailer(out, body []byte) []byte {
	return fmt.Appendf(out, "*%08x", crc32.ChecksumIEEE(body))
}
