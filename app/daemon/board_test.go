package daemon

import (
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
			o := Options{USB: bus, Demo: tc.demo}
			o.Paths.Home = t.TempDir()
			b := newBoard(o, nil, nil, false)
			for range 2 { // a save that changes nothing restarts nothing
				b.configure(t.Context(), device)
				synctest.Wait()
			}
			b.close()
			if got := bus.looks.Load(); got != tc.looks {
				t.Errorf("%+v: looked %d times", tc, got)
			}
		})
	}
}
