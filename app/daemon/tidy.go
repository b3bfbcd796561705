package daemon

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"
)

// tidy gives back the memory that the start used, which an idle program would hold for minutes.
// The start is over once two seconds pass with little allocated, or after half a minute.
func tidy(ctx context.Context) {
	const little = 1 << 20
	var stats runtime.MemStats
	for range 15 {
		before := stats.TotalAlloc
		if runtime.ReadMemStats(&stats); stats.TotalAlloc-before < little {
			break
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(2 * time.Second):
		}
	}
	debug.FreeOSMemory()
}
