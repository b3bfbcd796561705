package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agentdeck/core/session"
)

// readInput returns the text on standard input, or if that is longer than any prompt, enough to show so.
// what names it in an error.
func readInput(cmd *cobra.Command, what string) (string, error) {
	decoded := transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(transform.Nop))
	var data []byte
	read := make(chan error, 1)
	go func() { // Ctrl-C ends the context, but not a read
		var err error
		data, err = io.ReadAll(io.LimitReader(decoded, session.MaxPrompt+1))
		read <- err
	}()
	select {
	case <-cmd.Context().Done():
		return "", context.Cause(cmd.Context())
	case err := <-read:
		if err != nil {
			return "", fmt.Errorf("cannot read the %s: %w", what, err)
		}
	}
	text := string(data)
	if len(text) <= session.MaxPrompt && (!utf8.ValidString(text) || strings.ContainsRune(text, 0)) {
		return "", fmt.Errorf("the %s is not UTF-8 text; save it as that", what)
	}
	return text, nil
}

// textFlagError is the flag error of a command that takes text, where a Markdown list passes for a flag.
func textFlagError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; put -- before text that starts with a dash, or see %s --help", err, cmd.CommandPath())
}
