// Package quote makes text into one word of a shell, which the shell takes literally.
package quote

import "strings"

// POSIX quotes for sh, bash and zsh.
func POSIX(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Fish quotes for fish.
func Fish(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

// PowerShell quotes for PowerShell, which takes curly quotes for straight ones.
func PowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}
