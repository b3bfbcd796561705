package provider

import (
	"math"
	"reflect"
	"testing"
	"time"

	"agentdeck/providers/proc"
)

func TestAFileWhoseWriterHasEndedCostsOneListOfProcesses(t *testing.T) {
	t.Setenv(proc.TestRootVariable, "self")
	var resolver PIDResolver
	for i, step := range []struct {
		written int64
		lists   bool
	}{{1, true}, {1, false}, {1, false}, {2, true}, {2, false}} {
		resolver.Restart()
		resolver.Find(math.MaxInt32, time.Unix(step.written, 0), func(proc.Process) bool { return true })
		if listed := !reflect.ValueOf(resolver.table).IsZero(); listed != step.lists {
			t.Errorf("search %d listed the processes: %v", i, listed)
		}
	}
}
