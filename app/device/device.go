// Package device lists the boards that are plugged in and prepares an install, whether or not AgentDeck is running.
package device

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/paths"
	"agentdeck/core/session"
	"agentdeck/hardware/install"
	"agentdeck/hardware/usb"
	"agentdeck/providers/catalog"
)

// Bus is what a computer's USB shows of boards.
type Bus interface {
	usb.Finder
	Drives() []string
}

// SystemBus finds the computer's boards. Tests set AGENTDECK_USB=off, so as not to disturb a contributor's own.
func SystemBus() Bus {
	if os.Getenv("AGENTDECK_USB") == "off" {
		return usb.None{}
	}
	return usb.System{}
}

// NewInstaller works on the named port. With no name it takes the config's port, or else searches USB.
func NewInstaller(p paths.Paths, portName string) (install.Installer, error) {
	port, err := choosePort(p, portName)
	if err != nil {
		return install.Installer{}, err
	}
	bus := SystemBus()
	return install.Installer{Finder: port.Finder(bus), Drives: bus.Drives, Lease: p.BoardLease()}, nil
}

func choosePort(p paths.Paths, name string) (config.SerialPort, error) {
	if name == "" {
		clis, _ := catalog.Load(p.Rules()) // a bad rule file does not concern the board
		c, err := config.UsualFile(p).Load(clis.Check)
		return c.Device.Port, err
	}
	var port config.SerialPort
	if err := port.UnmarshalText([]byte(name)); err != nil {
		return port, err
	}
	if _, err := os.Stat(name); err != nil && filepath.IsAbs(name) {
		return port, fmt.Errorf("there is no port %s; leave --port out to search USB", name)
	}
	return port, nil
}

// List gives each board's state and its fix. portName is as for [NewInstaller].
func List(ctx context.Context, p paths.Paths, portName string) ([]session.Board, error) {
	installer, err := NewInstaller(p, portName)
	if err != nil {
		return nil, err
	}
	return installer.List(ctx, boardsInUse(ctx, p)...)
}

// boardsInUse asks each agentdeck connect, and then the coordinator. The first to name a board is believed.
func boardsInUse(ctx context.Context, p paths.Paths) []session.Board {
	var owners []paths.Paths
	for _, port := range p.Tunnels() {
		owners = append(owners, p.Tunnel(port))
	}
	var boards []session.Board
	for _, owner := range append(owners, p) {
		status, err := client.Status(ctx, client.New(owner))
		if err != nil || status.Board.State == session.BoardYielded {
			continue
		}
		board := status.Board
		board.Owner = "agentdeck"
		if status.Connect != "" {
			board.Owner = "agentdeck connect " + status.Connect
		}
		boards = append(boards, board)
	}
	return boards
}
