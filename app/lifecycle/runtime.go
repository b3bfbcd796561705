package lifecycle

import (
	"runtime"
	"runtime/debug"
)

// limitRuntime fits Go's runtime to a program that runs all day and mostly sleeps.
// By default it lets the heap double, and keeps caches and threads for every core: 4 MiB more on a machine with 16.
func limitRuntime() {
	const gcPercent, cores = 50, 2
	debug.SetGCPercent(gcPercent)
	runtime.GOMAXPROCS(min(cores, runtime.NumCPU()))
}
