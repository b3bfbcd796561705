package daemon

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"agentdeck/core/wake"
)

// freeStartupMemory gives back the memory that the start used, which an idle program would hold for minutes.
// The start is over once two seconds pass with little allocated, or after half a minute.
func freeStartupMemory(ctx context.Context) {
	const little = 1 << 20
	var stats runtime.MemStats
	for range 15 {
		before := stats.TotalAlloc
		runtime.ReadMemStats(&stats)
		if stats.TotalAlloc-before < little {
			break
		}
		if err := wake.Sleep(ctx, 2*time.Second); err != nil {
			return
		}
	}
	// Each collection halves the stacks that grew during the start, and a pool keeps its buffers through one.
	runtime.GC()
	runtime.GC()
	debug.FreeOSMemory()
}
