//go:build conformance

package providertest

import (
	"net"
	"os"
	"testing"

	"agentdeck/core/testwait"
)

func TestMain(m *testing.M) { MainIsolated(m) }

func TestIsolationHidesTheNetworkAndOtherProcesses(t *testing.T) {
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if up, loopback := i.Flags&net.FlagUp != 0, i.Flags&net.FlagLoopback != 0; up != loopback {
			t.Errorf("interface %s is %s", i.Name, i.Flags)
		}
	}
	if os.Getppid() != 1 {
		t.Errorf("the tests run below process %d", os.Getppid())
	}
}

func TestDaemonsEndWithTheirRig(t *testing.T) {
	var pid []byte
	t.Run("rig", func(t *testing.T) {
		var err error
		if pid, err = New(t).Command("sh", "-c", "setsid sleep 600 >/dev/null 2>&1 & printf $!").Output(); err != nil {
			t.Fatal(err)
		}
	})
	if !testwait.Eventually(func() bool { _, err := os.Stat("/proc/" + string(pid)); return err != nil }) {
		t.Errorf("process %s outlived its rig", pid)
	}
}
