package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
)

func pressCommand() *cobra.Command {
	var c target
	cmd := c.flags(&cobra.Command{Use: "press N", Short: "Press one of the deck's buttons, 1 to 4", Args: arguments(1, 1)})
	long := cmd.Flags().Bool("long", false, "hold the button down")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		n, _ := strconv.Atoi(args[0]) // no number is button 0
		if !deck.Button(n).Valid() {
			return fmt.Errorf("there is no button %q; use 1 to 4", args[0])
		}
		_, err := c.Call(cmd.Context(), protocol.Request{Op: protocol.OpPress, Button: deck.Button(n), Long: *long})
		return err
	}
	return cmd
}
