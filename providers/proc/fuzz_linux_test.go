package proc

import (
	"slices"
	"testing"
)

func FuzzStatWithAnyName(f *testing.F) {
	f.Add("a) Z (b", "")
	f.Fuzz(func(t *testing.T, name, junk string) {
		_, _ = parseStat(7, []byte(junk)) // it must only not panic
		p, err := parseStat(7, []byte("7 ("+name+") T 5 7 7 34817 7 0 0 0 0 0 0 0 0 0 20 0 1 0 99 0"))
		if err != nil || p.Parent != 5 || p.Start != 99 || !p.Stopped || p.TTY != "/dev/pts/1" {
			t.Errorf("got %+v (%v)", p, err)
		}
	})
}

func FuzzOnlyLoopbacksSocketsAreFoundAmongAnyLines(f *testing.F) {
	const table = `
		0: 0501A8C0:1000 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 11 1
		1: 0100007F:1000 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 12 1
		2: 00000000:1000 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 13 1
		3: 0501A8C0:C000 0601A8C0:1000 01 00000000:00000000 00:00000000 00000000 1000 0 14 1
		4: 0100007F:C001 0100007F:1000 01 00000000:00000000 00:00000000 00000000 1000 0 15 1`
	f.Add("  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode")
	f.Add("5: 0100007F:1000 00000000:0000 0A")
	f.Fuzz(func(t *testing.T, junk string) {
		for r, want := range map[relation][]string{listeningOn: {"socket:[12]", "socket:[13]"}, connectedTo: {"socket:[15]"}} {
			if got := sockets(junk+table, r, 4096); !slices.Equal(got, append(sockets(junk, r, 4096), want...)) {
				t.Errorf("got %v for %v, want %v", got, r, want)
			}
		}
	})
}
