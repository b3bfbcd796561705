//go:build !linux

package paths

import "context"

func watchLosses([]string) (await func(context.Context), stop func()) { return pollLosses() }
