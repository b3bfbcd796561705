package paths

import (
	"context"
	"os"
	"time"

	"agentdeck/core/wake"
)

// pollEvery is how often deleted files are looked for where the system tells of none.
const pollEvery = 5 * time.Second

// IsAt reports whether a file is still at a path.
func IsAt(file os.FileInfo, path string) bool {
	there, err := Identify(path)
	return err == nil && os.SameFile(file, there)
}

// pollDeletions is [watchDeletions] for a system that gives no events.
func pollDeletions() (await func(context.Context), stop func()) {
	await = func(ctx context.Context) { _ = wake.Sleep(ctx, pollEvery) } // the caller checks ctx
	return await, func() {}
}
