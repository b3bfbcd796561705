//go:build unix

package zone

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// zoneFile is a TZif file with one offset for all time.
func zoneFile(hours int) []byte {
	data := append([]byte("TZif"), make([]byte, 16)...)
	for _, n := range []uint32{0, 0, 0, 0, 1, 4, uint32(hours * 3600)} {
		data = binary.BigEndian.AppendUint32(data, n)
	}
	return append(data, 0, 0, 'A', 'B', 'C', 0)
}

func TestTheZoneIsReadAnewEachTime(t *testing.T) {
	t.Setenv("TZ", "") // so that it is restored
	os.Unsetenv("TZ")
	path, noon := filepath.Join(t.TempDir(), "localtime"), time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	for _, hours := range []int{9, -5} {
		if err := os.WriteFile(path, zoneFile(hours), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := noon.In(read(path)).Hour(); got != 12+hours {
			t.Errorf("at UTC%+d, noon is %d o'clock", hours, got)
		}
	}
}
