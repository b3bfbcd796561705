package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"agentdeck/core/bom"
	"agentdeck/core/session"
)

// readInput returns the text on standard input. what names it in an error.
func readInput(cmd *cobra.Command, what string) (string, error) {
	type result struct {
		text string
		err  error
	}
	read := make(chan result, 1)
	go func() { // Ctrl-C ends the context, but not a read
		text, err := decodeText(cmd.InOrStdin())
		read <- result{text: text, err: err}
	}()
	var r result
	select {
	case <-cmd.Context().Done():
		return "", context.Cause(cmd.Context())
	case r = <-read:
	}
	if r.err != nil {
		return "", fmt.Errorf("cannot read the %s: %w", what, r.err)
	}
	whole := len(r.text) <= session.MaxPrompt // a longer one may be cut inside a character, and is refused for its length
	binary := !utf8.ValidString(r.text) || strings.ContainsRune(r.text, 0)
	if whole && binary {
		return "", fmt.Errorf("the %s is not UTF-8 text; save it as that", what)
	}
	return r.text, nil
}

// decodeText turns bytes into text, as their byte order mark says. It stops one byte past the longest prompt.
func decodeText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(bom.NewReader(r), session.MaxPrompt+1))
	return string(data), err
}

// textFlagError is the flag error of a command that takes text, where a Markdown list passes for a flag.
func textFlagError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; put -- before text that starts with a dash, or see %s --help", err, cmd.CommandPath())
}

// readArgument returns the text that an argument gives: itself, or for "-", standard input. what names it in an error.
func readArgument(cmd *cobra.Command, arg, what string) (string, error) {
	if arg == "-" {
		return readInput(cmd, what)
	}
	return decodeText(strings.NewReader(arg)) // as in "$(cat FILE)", it may hold a file's bytes
}
