package cli

import (
	"io"
	"slices"
	"unicode/utf8"

	"agentdeck/core/session"
)

// plainWriter is [session.PrintableLines] for text that comes in parts.
type plainWriter struct {
	out  io.Writer
	held []byte // a character that is cut short, or a CR that may begin a line end
}

func (p *plainWriter) Write(data []byte) (int, error) {
	text := slices.Concat(p.held, data)
	whole := 0
	for utf8.FullRune(text[whole:]) && string(text[whole:]) != "\r" {
		_, size := utf8.DecodeRune(text[whole:])
		whole += size
	}
	p.held = text[whole:]
	_, err := io.WriteString(p.out, session.PrintableLines(string(text[:whole])))
	return len(data), err
}
