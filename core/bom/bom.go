// Package bom handles the byte order mark, which Windows editors and PowerShell put at the start of text.
package bom

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte order mark in UTF-8.
const Mark = "\ufeff"

// NewReader drops the mark from a stream, and turns UTF-16 that has one into UTF-8. Text with no mark passes unchanged.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Decode is [NewReader] for the whole of a file.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(decoder(), data) // it replaces what it cannot read
	return text
}

// Trim drops the mark from text that is UTF-8 already, such as a string from JSON.
func Trim(text string) string { return strings.TrimPrefix(text, Mark) }

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }
