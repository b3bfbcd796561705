package cli

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"os"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/core/protocol"
)

const maxScale = 32

func frameCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{Use: "frame", Short: "Print the deck's picture, or save it as a PNG", Args: arguments(0, 0)})
	file := cmd.Flags().String("png", "", "save the picture in `FILE`")
	scale := cmd.Flags().Int("scale", 1, "make each pixel of the PNG `N` wide")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *scale < 1 || *scale > maxScale {
			return fmt.Errorf("--scale must be from 1 to %d", maxScale)
		}
		view, err := client.View(cmd.Context(), &c)
		if err != nil {
			return err
		}
		if *file == "" {
			response := protocol.Response{OK: true, Status: new(protocol.StatusOf(view.Status)), Frame: view.Frame[:]}
			return c.print(cmd, response, func(w io.Writer) { fmt.Fprint(w, view.Frame) })
		}
		var picture bytes.Buffer
		if err := png.Encode(&picture, view.Frame.Image(*scale)); err != nil {
			return err
		}
		return os.WriteFile(*file, picture.Bytes(), 0o666)
	}
	return cmd
}
