package paths

import (
	"context"
	"os"
	"time"
)

// lookEvery is how often deleted files are looked for where the system tells of none.
const lookEvery = 5 * time.Second

// IsAt reports whether a file is still at a path.
func IsAt(file os.FileInfo, path string) bool {
	there, err := os.Lstat(path)
	if err == nil && there.Mode()&os.ModeSymlink != 0 {
		there, err = os.Stat(path)
	}
	return err == nil && os.SameFile(file, there)
}

// pollLosses is [watchLosses] with no events.
func pollLosses() (await func(context.Context), stop func()) {
	return func(ctx context.Context) { pause(ctx, lookEvery) }, func() {}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
