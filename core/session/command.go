package session

import (
	"strings"
	"unicode"

	"agentdeck/core/quote"
)

// PrintableCommand returns words as a person would type them into a POSIX shell, and safe to show.
func PrintableCommand(words ...string) string {
	typed := make([]string, len(words))
	for i, word := range words {
		typed[i] = word
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			typed[i] = quote.POSIX(word)
		}
	}
	return PrintablePath(strings.Join(typed, " "))
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:,=+@", r)
}
