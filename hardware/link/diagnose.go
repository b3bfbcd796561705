package link

import (
	"errors"
	"io/fs"
	"runtime"

	"go.bug.st/serial"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/firmware"
	"agentdeck/hardware/wire"
)

var errLocked = errors.New("another program has locked the port")

// Describe gives the state of a board that answered.
func Describe(port string, r wire.Ready) session.Board {
	b := session.Board{State: session.BoardConnected, Port: port, Firmware: r.Firmware}
	switch {
	case r.Protocol > wire.Protocol:
		b.State = session.BoardNewFirmware
		b.Fix = message.Phrase("upgrade AgentDeck, or run `agentdeck device install`")
	case r.Protocol < wire.Protocol || r.Firmware < firmware.Version:
		b.State = session.BoardOldFirmware
		b.Fix = message.Phrase("run `agentdeck device install`")
	case r.Display == 0:
		b.State = session.BoardNoDisplay
		b.Fix = message.Phrase("check the OLED's wires: SDA to GP0, SCL to GP1, 3V3 and GND")
	}
	return b
}

// Diagnose gives the state of a board for which [Open] or [Conn.Greet] failed.
// It is the zero value if the board has gone.
func Diagnose(port string, err error) session.Board {
	b := session.Board{State: session.BoardFailed, Port: port, Fix: err.Error() + "; check device.port and the cable"}
	switch {
	case errors.Is(err, ErrUnplugged), errors.Is(err, fs.ErrNotExist), hasCode(err, serial.PortNotFound):
		return session.Board{}
	case errors.Is(err, errLocked), hasCode(err, serial.PortBusy):
		b.State = session.BoardBusy
		b.Fix = message.Phrase("close the program that has the port, such as Thonny or mpremote")
	case errors.Is(err, fs.ErrPermission), hasCode(err, serial.PermissionDenied):
		b.State = session.BoardDenied
		b.Fix = message.Phrase("give your user access to the port")
		if runtime.GOOS == "linux" {
			b.Fix = message.Phrase("install the udev rule 70-agentdeck.rules, or join the group dialout (uucp on Arch) and log in again")
		}
	case errors.Is(err, errREPL):
		b.State = session.BoardInREPL
		b.Fix = message.Phrase("plug it in again, or run `agentdeck device install` if it has no firmware yet")
	case errors.Is(err, ErrSilent):
		b.State = session.BoardSilent
		b.Fix = message.Phrase("if it is your deck, plug it in again or run `agentdeck device install`")
	}
	return b
}

func hasCode(err error, code serial.PortErrorCode) bool {
	e, ok := errors.AsType[*serial.PortError](err)
	return ok && e.Code() == code
}
