package daemon

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"agentdeck/app/config"
	"agentdeck/hardware/usb"
)

type countingUSB struct {
	usb.None
	looks atomic.Int32
}

func (u *countingUSB) Ports() ([]usb.Port, error) {
	u.looks.Add(1)
	return nil, nil
}

func TestUSBIsSearchedOnceUnlessThisIsTheDemoOrThePortIsOff(t *testing.T) {
	for _, tc := range []struct {
		demo, off bool
		looks     int32
	}{{looks: 1}, {demo: true}, {off: true}} {
		synctest.Test(t, func(t *testing.T) {
			bus, device := new(countingUSB), config.Default().Device
			device.Port.Off = tc.off
			d := daemon{Options: Options{USB: bus, Demo: tc.demo}}
			d.Paths.Home = t.TempDir()
			ctx, cancel := context.WithCancel(t.Context())
			for range 2 { // a save that changes nothing restarts nothing
				d.setBoard(ctx, d.Coordinator, device, false)
				synctest.Wait()
			}
			cancel()
			d.group.Wait()
			if got := bus.looks.Load(); got != tc.looks {
				t.Errorf("%+v: looked %d times", tc, got)
			}
		})
	}
}
