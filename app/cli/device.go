package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/app/device"
	"agentdeck/app/paths"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

func deviceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "device", Short: "List USB boards, and install the firmware on one", Args: subcommandsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(deviceListCommand(), deviceInstallCommand())
	return cmd
}

// deviceFlags are those of a command that works on boards.
type deviceFlags struct {
	printer
	port string
}

func (d *deviceFlags) flags(cmd *cobra.Command) {
	d.jsonFlag(cmd)
	cmd.Flags().StringVar(&d.port, "port", "", "use the board on the serial `PORT`, even if its USB id is unknown")
}

func deviceListCommand() *cobra.Command {
	var d deviceFlags
	cmd := &cobra.Command{Use: "list", Short: "List the boards that are plugged in, and their states", Args: arguments(0, 0)}
	d.flags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := paths.Find()
		if err != nil {
			return err
		}
		boards, err := device.List(cmd.Context(), p, d.port)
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
	var d deviceFlags
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or upgrade the board's firmware",
		Long: `Install or upgrade the firmware on an RP2040 that has MicroPython. AgentDeck can keep
running meanwhile. You are asked before another program on the board is replaced.
If the install is interrupted, it is safe to run it again.

For a new board, hold BOOT while you plug it in, and give MicroPython with --uf2.`,
		Args: arguments(0, 0),
	}
	d.flags(cmd)
	uf2 := cmd.Flags().String("uf2", "", "first copy MicroPython from `FILE` to the board in BOOTSEL mode")
	confirm := confirmFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := paths.Find()
		if err != nil {
			return err
		}
		installer, err := device.NewInstaller(p, d.port)
		if err != nil {
			return err
		}
		installer.Confirm = func(question message.Message) error { return confirm(question.Text) }
		installer.Progress = func(step message.Message) { cmd.PrintErrln(step.Text) }
		result, err := installer.Install(cmd.Context(), *uf2)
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
