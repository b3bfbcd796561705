package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/core/session"
)

// printer prints a command's result in the form that its flags ask for.
type printer struct{ json bool }

func (p *printer) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&p.json, "json", false, "print JSON")
}

// print writes data as one line of JSON, or else as text does.
func (p *printer) print(cmd *cobra.Command, data any, text func(io.Writer)) error {
	if !p.json {
		text(cmd.OutOrStdout())
		return nil
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), session.PrintableJSON(encoded))
	return err
}
