// Package install lists boards, and puts the embedded firmware on them.
package install

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/firmware"
	"agentdeck/hardware/link"
	"agentdeck/hardware/usb"
	"agentdeck/hardware/wire"
)

const (
	// handOverTimeout is how long a mirror may take to give the port up.
	handOverTimeout = link.GreetTime + 2*time.Second
	bootTime        = 30 * time.Second
	retryEvery      = 100 * time.Millisecond
	// probeTimeout is how soon the board forgets a host that only said hello.
	probeTimeout = time.Second
)

// Installer works on the one board that it finds.
type Installer struct {
	Finder usb.Finder
	// Drives lists the mounted drives that may be a board in BOOTSEL mode.
	Drives func() []string
	// Lease is the lock file through which the board is borrowed from a mirror.
	Lease string
	// Confirm asks the person, and returns an error unless they agree.
	Confirm func(question message.Message) error
	// Progress is told of each step, as a line for the person.
	Progress func(message.Message)
}

// Result is a finished install.
type Result struct {
	session.Board
	// Kept is the name on the board under which its previous main.py was saved, if any.
	Kept string `json:"kept,omitempty"`
}

// List says what is on each port, and interrupts nothing. The boards that running
// mirrors drive are given in mirrored, and are listed without being opened.
func (in Installer) List(ctx context.Context, mirrored ...session.Board) ([]session.Board, error) {
	boards := []session.Board{}
	listed := func(port string) bool {
		return slices.ContainsFunc(boards, func(b session.Board) bool { return link.SamePort(b.Port, port) })
	}
	for _, board := range mirrored {
		if board.State != "" && !listed(board.Port) {
			boards = append(boards, board)
		}
	}
	ports, err := in.Finder.Ports()
	for _, port := range ports {
		if listed(port.Name) {
			continue
		}
		board := probe(ctx, port.Name)
		if board.State != "" {
			boards = append(boards, board)
		}
	}
	for _, drive := range in.bootDrives() {
		boards = append(boards, session.Board{State: session.BoardBootsel, Port: drive, Fix: uf2Advice})
	}
	return boards, err
}

func probe(ctx context.Context, port string) session.Board {
	conn, err := link.Open(port)
	if err != nil {
		return link.Diagnose(port, err)
	}
	defer conn.Close()
	ready, err := conn.Greet(ctx, probeTimeout)
	if err != nil {
		return link.Diagnose(port, err)
	}
	return link.Describe(port, ready)
}

// Install installs or upgrades the firmware, and sees it start. If uf2 names a
// file, that is first copied to a board in BOOTSEL mode. Whatever step fails,
// Install can be run again.
func (in Installer) Install(ctx context.Context, uf2 string) (Result, error) {
	release, err := link.Lease(in.Lease).Take(ctx)
	if err != nil {
		return Result{}, err
	}
	defer release()

	var port string
	if uf2 != "" {
		port, err = in.flash(ctx, uf2)
	} else {
		port, err = in.onlyPort()
	}
	if err != nil {
		return Result{}, err
	}
	conn, err := openWhenFree(ctx, port)
	if err != nil {
		return Result{}, err
	}
	defer conn.Close()
	_, err = conn.Greet(ctx, probeTimeout)
	if err != nil && uf2 == "" {
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		question := message.New("board_question",
			"The board on {port} is not running AgentDeck. Stop its program and install? Its main.py is kept as main.py.bak.", port)
		if err := in.Confirm(question); err != nil {
			return Result{}, err
		}
	}
	result, err := in.replaceFirmware(ctx, conn, port)
	if err != nil {
		return result, message.New("board_install_failed", "install on {port}: {cause}; it is safe to run this again", port, err)
	}
	return result, nil
}

func (in Installer) onlyPort() (string, error) {
	ports, err := in.Finder.Ports()
	switch {
	case err != nil:
		return "", message.New("ports_unlisted", "list the serial ports: {cause}; name one with --port", err)
	case len(ports) == 1:
		return ports[0].Name, nil
	case len(ports) > 1:
		var names []string
		for _, p := range ports {
			names = append(names, p.Name)
		}
		return "", message.New("several_boards", "there are boards on {ports}; choose one with --port", strings.Join(names, " and "))
	case len(in.bootDrives()) > 0:
		return "", message.New("board_in_bootsel", "the board is in BOOTSEL mode: {advice}", message.Plain(uf2Advice))
	}
	return "", message.New("no_board", "no board with MicroPython was found; check the port and that the cable carries data. "+
		"For a new board, hold BOOT while you plug it in, {advice}", message.Plain(uf2Advice))
}

// openWhenFree opens the port. It waits for a mirror to let go of it, and for udev to grant access to a new one.
func openWhenFree(ctx context.Context, port string) (*link.Conn, error) {
	temporary := []session.BoardState{session.BoardBusy, session.BoardDenied, ""}
	deadline := time.Now().Add(handOverTimeout)
	for {
		conn, err := link.Open(port)
		if err == nil {
			return conn, nil
		}
		board := link.Diagnose(port, err)
		if !slices.Contains(temporary, board.State) || time.Now().After(deadline) {
			if board.Fix == "" {
				return nil, message.New("board_gone", "not plugged in ({port})", port)
			}
			return nil, message.New("board_unusable", "{state} ({port}): {advice}", message.Plain(board.State.Label()), port, message.Plain(board.Fix))
		}
		if err := wake.Sleep(ctx, retryEvery); err != nil {
			return nil, err
		}
	}
}

// replaceFirmware stops the board's program, copies the firmware, and checks that it starts.
func (in Installer) replaceFirmware(ctx context.Context, conn *link.Conn, port string) (result Result, err error) {
	r := &repl{conn: conn}
	if err := r.enter(ctx); err != nil {
		return result, err
	}
	result.Kept, err = copyFirmware(ctx, r, in.Progress)
	if err != nil {
		return result, err
	}
	in.Progress(message.New("board_restarting", "Restarting the board"))
	if err := r.reboot(ctx); err != nil {
		return result, err
	}
	ready, err := awaitFirmware(ctx, conn)
	if err != nil {
		return result, message.New("firmware_not_started", "the firmware did not start: {cause}", err)
	}
	if ready.Protocol != wire.Protocol || ready.Firmware != firmware.Version {
		return result, message.New("firmware_other", "the board started firmware {found}, not {wanted}", ready.Firmware, firmware.Version)
	}
	result.Board = link.Describe(port, ready)
	return result, nil
}

// awaitFirmware greets a board that is restarting. It compiles the firmware first, and answers nothing meanwhile.
func awaitFirmware(ctx context.Context, conn *link.Conn) (wire.Ready, error) {
	deadline := time.Now().Add(bootTime)
	for {
		ready, err := conn.Greet(ctx, probeTimeout)
		if !errors.Is(err, link.ErrSilent) || time.Now().After(deadline) {
			return ready, err
		}
	}
}
