package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/paths"
	"agentdeck/core/session"
	"agentdeck/hardware/install"
	"agentdeck/hardware/usb"
	"agentdeck/providers/catalog"
)

// bus is what a computer's USB shows of boards.
type bus interface {
	usb.Finder
	Drives() []string
}

// systemUSB finds the computer's boards. Tests set AGENTDECK_USB=off, so as not to disturb a contributor's own.
func systemUSB() bus {
	if os.Getenv("AGENTDECK_USB") == "off" {
		return usb.None{}
	}
	return usb.System{}
}

func deviceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "device", Short: "List boards, and install the firmware on one", Args: subcommandsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(deviceListCommand(), deviceInstallCommand())
	return cmd
}

// device holds the flags of a command that works on boards.
type device struct {
	target
	port string
}

func (d *device) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&d.json, "json", false, "print JSON")
	cmd.Flags().StringVar(&d.port, "port", "", "use the board on `PORT`, whatever its USB id")
}

// installer works on the port that the flag or else the config names, or on what USB has.
func (d *device) installer() (install.Installer, error) {
	p, err := paths.Find()
	if err != nil {
		return install.Installer{}, err
	}
	var port config.SerialPort
	if d.port != "" {
		err = port.UnmarshalText([]byte(d.port))
		if _, missing := os.Stat(d.port); err == nil && filepath.IsAbs(d.port) && missing != nil {
			err = fmt.Errorf("there is no port %s; leave --port out to search USB", d.port)
		}
	} else {
		catalog, _ := catalog.Load(p.Rules()) // a bad rule file does not concern the board
		var c config.Config
		c, err = config.File{Path: p.ConfigFile(), Optional: true}.Load(catalog.Check)
		port = c.Device.Port
	}
	system := systemUSB()
	return install.Installer{Finder: port.Finder(system), Drives: system.Drives, Lease: p.BoardLease()}, err
}

// boards gives each board's state and its fix, whether or not AgentDeck is running.
func (d *device) boards(ctx context.Context) ([]session.Board, error) {
	in, err := d.installer()
	if err != nil {
		return nil, err
	}
	var mirrored []session.Board
	for _, c := range append(d.connects(), &d.target) { // the first to name a board is believed
		status, err := client.Status(ctx, c)
		if err != nil || status.Board.State == session.BoardYielded {
			continue
		}
		status.Board.Owner = "agentdeck"
		if status.Connect != "" {
			status.Board.Owner = "agentdeck connect " + status.Connect
		}
		mirrored = append(mirrored, status.Board)
	}
	return in.List(ctx, mirrored...)
}

func deviceListCommand() *cobra.Command {
	var d device
	cmd := &cobra.Command{Use: "list", Short: "List the boards that are plugged in, and their states", Args: arguments(0, 0)}
	d.flags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		boards, err := d.boards(cmd.Context())
		if err != nil {
			return err
		}
		return d.print(cmd, boards, func(w io.Writer) {
			if len(boards) == 0 {
				fmt.Fprintln(w, "No board was found. To set up a new one, run: agentdeck device install")
			}
			for _, b := range boards {
				printBoard(w, b)
			}
		})
	}
	return cmd
}

func deviceInstallCommand() *cobra.Command {
	var d device
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or upgrade the board's firmware",
		Long: `Install or upgrade the firmware on an RP2040 that has MicroPython. A running
AgentDeck lends the port. It asks before it replaces another program, and is safe
to run again if it was cut.

For a new board, hold BOOT while you plug it in, and give MicroPython with --uf2.`,
		Args: arguments(0, 0),
	}
	d.flags(cmd)
	uf2 := cmd.Flags().String("uf2", "", "first copy MicroPython from `FILE` to the board in BOOTSEL mode")
	confirm := confirmFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		in, err := d.installer()
		if err != nil {
			return err
		}
		in.Confirm, in.Progress = confirm, func(step string) { cmd.PrintErrln(step) }
		result, err := in.Install(cmd.Context(), *uf2)
		if err != nil {
			return err
		}
		return d.print(cmd, result, func(w io.Writer) {
			if result.Kept != "" {
				fmt.Fprintln(w, "The board's own main.py is kept on it as", result.Kept)
			}
			fmt.Fprintln(w, "Installed and verified.")
			printBoard(w, result.Board)
		})
	}
	return cmd
}

func printBoard(w io.Writer, b session.Board) {
	fmt.Fprint(w, "Board: ", b.Summary())
	if b.Firmware != 0 {
		fmt.Fprint(w, ", firmware ", b.Firmware)
	}
	if b.Owner != "" {
		fmt.Fprint(w, ", used by ", b.Owner)
	}
	fmt.Fprintln(w)
	if b.Fix != "" {
		fmt.Fprintln(w, "  Fix:", b.Fix)
	}
}
