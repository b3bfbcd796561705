//go:build !cgo

package window

import (
	"context"
	"errors"
)

// Check says why no window can open.
func Check() error {
	return errors.New("this build has no window; build with CGO_ENABLED=1 for one")
}

// Run fails, as this build has no window.
func Run(context.Context, Client) error { return Check() }
