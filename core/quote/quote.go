// Package quote makes text into one word of a shell, which the shell takes literally.
package quote

import "strings"

// POSIX quotes each of the words for sh, bash and zsh, and puts spaces between them.
func POSIX(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Fish quotes for fish.
func Fish(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

// PowerShell quotes for PowerShell, which takes curly quotes for straight ones.
func PowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}
