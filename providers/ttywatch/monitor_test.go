package ttywatch

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAReportedTerminalIsReadAfterItWritesAndNeverPolled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMonitor(nil)
		go m.run(t.Context())
		var reads atomic.Int32
		terminal := m.AddReported(func() { reads.Add(1) })
		time.Sleep(2 * quietAfter)
		reads.Store(0)
		time.Sleep(time.Minute)
		if n := reads.Load(); n != 0 {
			t.Fatalf("a quiet terminal was read %d times", n)
		}
		terminal.Wrote()
		time.Sleep(2 * settle)
		if n := reads.Load(); n != 1 {
			t.Fatalf("its first write led to %d reads", n)
		}
		terminal.Wrote()
		time.Sleep(pause + 2*tick)
		if n := reads.Load(); n != 2 {
			t.Fatalf("after a second write and a pause, it was read %d times", n)
		}
	})
}
