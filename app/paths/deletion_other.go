//go:build !linux

package paths

import "context"

func watchDeletions([]string) (await func(context.Context), stop func()) { return pollDeletions() }
