package boardtest

import (
	"context"
	"embed"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// toolsVariable names the folder that has micropython.bin and rp2040js. make e2e-board fills and sets it.
const toolsVariable = "AGENTDECK_RP2040"

//go:embed rp2040/*.mjs
var emulatorScripts embed.FS

// RP2040 returns an unplugged board that has only MicroPython: its build for the real chip, on an emulation of that.
// It is many times slower than a board. Its Flash holds an image, and it has no Patch, Skip or AwaitREPL.
func RP2040(t testing.TB) *Board {
	t.Helper()
	tools := os.Getenv(toolsVariable)
	if tools == "" {
		t.Fatal(toolsVariable + " is not set; run make e2e-board")
	}
	scripts := t.TempDir()
	emulator := filepath.Join(scripts, "rp2040", "emulator.mjs")
	b := newBoard(t, func(ctx context.Context, display int) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "node", emulator, tools, strconv.Itoa(display))
		cmd.Env = []string{}
		return cmd
	})
	b.check(os.CopyFS(scripts, emulatorScripts))
	b.timeout = 3 * time.Minute
	b.hasUSB = true
	return b
}
