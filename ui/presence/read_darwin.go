package presence

import (
	"context"
	"os/exec"
	"strconv"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/lazy"
	"agentdeck/core/session"
)

var (
	idleTime = lazy.Regexp(`"HIDIdleTime" = (\d+)`)
	locked   = lazy.Regexp(`"(CGSSessionScreenIsLocked|IOConsoleLocked)" ?= ?Yes`)
)

// read asks the I/O Registry, which needs no consent. What it does not answer is unknown.
func read(ctx context.Context, _ session.Terminal) (p attention.Presence) {
	hid, _ := exec.CommandContext(ctx, "/usr/sbin/ioreg", "-r", "-d", "1", "-c", "IOHIDSystem").Output()
	if m := idleTime().FindSubmatch(hid); m != nil {
		nanoseconds, _ := strconv.ParseInt(string(m[1]), 10, 64) // it is all digits
		p.LastInput = time.Now().Add(-time.Duration(nanoseconds))
	}
	root, _ := exec.CommandContext(ctx, "/usr/sbin/ioreg", "-n", "Root", "-d", "1").Output()
	p.Locked = locked().Match(root)
	return p
}
