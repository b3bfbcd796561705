package tomldoc

import (
	"fmt"
	"unicode/utf8"

	"agentdeck/core/lazy"
)

// assignment finds the key on a line that does not parse. A token in base64 ends with = too, and is no key.
var assignment = lazy.Regexp(`^\s*([\w.-]+)(?:\s+=|=\s*[^=\s])`)

var curlyQuote = lazy.Regexp(`=[\s\[]*[“”‘’]`)

// lookalike finds, outside quotes and comments, what a web page or a Chinese keyboard gives in place of ASCII.
var lookalike = lazy.Regexp(`^(?:[^'"#]|'[^']*'|"[^"]*")*?([\x{a0}\x{3000}\x{ff01}-\x{ff5e}])`)

// endsInEscape matches text that ends with a backslash, or within the digits of an escape such as \u00e9.
var endsInEscape = lazy.Regexp(`\\([uUx][[:xdigit:]]*(?s:.))?$`)

// keyOn returns the key that a line assigns to, or "".
func keyOn(line []byte) string {
	match := assignment().FindSubmatch(line)
	if match == nil {
		return ""
	}
	return string(match[1])
}

// isBadEscape reports whether a syntax error at the column, counted from 1, is in an escape.
func isBadEscape(line []byte, column int) bool {
	return endsInEscape().Match(line[:min(column, len(line))])
}

// characterHint says what to do about a character that does not belong on a line that failed, or returns "".
func characterHint(line []byte) string {
	if !utf8.Valid(line) {
		return "save the file as UTF-8"
	}
	if curlyQuote().Match(line) {
		return `use straight quotes ("), not curly ones`
	}
	match := lookalike().FindSubmatch(line)
	if match == nil {
		return ""
	}
	odd, _ := utf8.DecodeRune(match[1])
	ascii := ' '
	if odd >= '！' { // the full-width forms are in the order of ASCII
		ascii = odd - '！' + '!'
	}
	return fmt.Sprintf("replace the %q with %q", odd, ascii)
}
