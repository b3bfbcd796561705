//go:build !linux || portable

package ttywatch

// kernel reports nothing on this system, so terminals are polled.
type kernel struct{}

func openKernel() *kernel                              { return nil }
func (*kernel) close()                                 {}
func (*kernel) watch(string, bool) int                 { return 0 }
func (*kernel) forget(int, bool)                       {}
func (*kernel) listen(func(int), func(), func(string)) {}
func (*kernel) drain() map[int]activity                { return nil }
