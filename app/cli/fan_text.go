package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentdeck/app/fan"
	"agentdeck/core/session"
)

// agentOf names an attempt's session while there is one, and otherwise its CLI.
func agentOf(a fan.Attempt) string { return cmp.Or(a.Session, a.Starter) }

func plainPath(path string) string { return session.Printable(path, 4096) }

// commandLine returns words as they would be typed into a shell.
func commandLine(words ...string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:,=+@", r)
	}
	typed := make([]string, len(words))
	for i, word := range words {
		if typed[i] = word; word == "" || strings.ContainsFunc(word, special) {
			typed[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return plainPath(strings.Join(typed, " "))
}

// plainWriter is [session.PrintableLines] for text that comes in parts.
type plainWriter struct {
	out  io.Writer
	held []byte // a character that is cut short, or a CR that may begin a line end
}

func (p *plainWriter) Write(data []byte) (int, error) {
	text, whole := slices.Concat(p.held, data), 0
	for utf8.FullRune(text[whole:]) && string(text[whole:]) != "\r" {
		_, size := utf8.DecodeRune(text[whole:])
		whole += size
	}
	p.held = text[whole:]
	_, err := io.WriteString(p.out, session.PrintableLines(string(text[:whole])))
	return len(data), err
}
