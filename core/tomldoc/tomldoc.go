// Package tomldoc decodes TOML that people write by hand, with errors that
// lead them to the mistake.
package tomldoc

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agentdeck/core/lazy"
)

// Decode fills the struct that v points to, and refuses keys that it lacks.
// An error names the file, the line and the key.
func Decode(file string, data []byte, v any) error {
	data = plain(data)
	err := decode(data, v)
	if err == nil {
		return nil
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		key := strings.Join(first.Key(), ".")
		return fmt.Errorf("%s:%d: unknown key %q%s", file, line, key, suggest(key, keys(reflect.TypeOf(v), "", first.Key())))
	}
	lines := bytes.SplitAfter(data, []byte("\n"))
	line, key := locate(err, lines, reflect.TypeOf(v).Elem())
	if m := assignment().FindSubmatch(lines[line-1]); key == "" && m != nil {
		key = string(m[1])
	}
	if key != "" {
		key += ": "
	}
	return fmt.Errorf("%s:%d: %s%s", file, line, key, reword(err, lines[line-1]))
}

// plain returns a document as UTF-8 with no BOM, and with the line ends that a text of several lines is meant to have.
func plain(data []byte) []byte {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot read
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
}

func decode(data []byte, v any) error {
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(v); err != nil {
		return err
	}
	var untyped any
	if err := toml.Unmarshal(data, &untyped); err != nil {
		return err
	}
	return checkShape(untyped, reflect.TypeOf(v), "")
}

// locate finds the line of err. The library gives none for a number that a
// field's own parser refuses, so that is the first line up to which decoding fails alike.
func locate(err error, lines [][]byte, t reflect.Type) (line int, key string) {
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = bad.Position()
		return min(line, len(lines)), strings.Join(bad.Key(), ".")
	}
	for line = 1; line < len(lines); line++ {
		if e := decode(bytes.Join(lines[:line], nil), reflect.New(t).Interface()); e != nil && e.Error() == err.Error() {
			break
		}
	}
	shape, _ := errors.AsType[shapeError](err)
	return line, shape.key
}

// Blame words err as a mistake at a dotted key that decoded well but makes no sense.
func Blame(file string, data []byte, key string, err error) error {
	data = plain(data)
	leaf := regexp.MustCompile(`(?m)^[^#=\n]*\b` + regexp.QuoteMeta(key[strings.LastIndex(key, ".")+1:]) + `\b`)
	if at := leaf.FindIndex(data); at != nil {
		file += fmt.Sprint(":", 1+bytes.Count(data[:at[0]], []byte("\n")))
	}
	return fmt.Errorf("%s: %s: %w", file, key, err)
}

// mismatch matches the library's wording of a wrong type, which names our Go types.
var mismatch = lazy.Regexp(`^cannot (?:decode|store) (?:TOML |an? )?(.+?) in(?:to)? .*?(\S+)$`)

// assignment finds the key on a line that does not parse. A token in base64 ends with = too, and is no key.
var assignment = lazy.Regexp(`^\s*([\w.-]+)(?:\s+=|=\s*[^=\s])`)

var curlyQuote = lazy.Regexp(`=[\s\[]*[“”‘’]`)

// lookalike finds, outside quotes and comments, what a web page or a Chinese keyboard gives in place of ASCII.
var lookalike = lazy.Regexp(`^(?:[^'"#]|'[^']*'|"[^"]*")*?([\x{a0}\x{3000}\x{ff01}-\x{ff5e}])`)

func reword(err error, line []byte) string {
	text := strings.TrimPrefix(err.Error(), "toml: ")
	if !utf8.Valid(line) {
		return "save the file as UTF-8"
	}
	if curlyQuote().Match(line) {
		return `use straight quotes ("), not curly ones`
	}
	if m := lookalike().FindSubmatch(line); m != nil {
		odd, ascii := bytes.Runes(m[1])[0], ' '
		if odd >= '！' {
			ascii = odd - '！' + '!'
		}
		return fmt.Sprintf("replace the %q with %q", odd, ascii)
	}
	if strings.Contains(text, "escape") || strings.Contains(text, "hex") {
		return "put text with backslashes in 'single quotes'"
	}
	if m := mismatch().FindStringSubmatch(text); m != nil {
		return fmt.Sprintf("want %s, not this %s", wanted(m[2]), m[1])
	}
	return text
}

func wanted(goType string) string {
	switch goType = strings.TrimPrefix(goType, "*"); {
	case goType == "bool":
		return "true or false, without quotes"
	case goType == "string":
		return "text in quotes"
	case strings.HasPrefix(goType, "int"), strings.HasPrefix(goType, "uint"):
		return "a whole number"
	case strings.HasPrefix(goType, "[]"):
		return "a list in [brackets]"
	}
	return "another kind of value"
}

// keys lists the dotted keys that t accepts. A table whose names are free takes its name from like.
func keys(t reflect.Type, prefix string, like []string) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		if t.Kind() == reflect.Map {
			prefix += like[min(strings.Count(prefix, "."), len(like)-1)] + "."
		}
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var all []string
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if name != "" && name != "-" {
			all = append(all, prefix+name)
			all = append(all, keys(field.Type, prefix+name+".", like)...)
		}
	}
	return all
}

// suggest names the key that was likely meant: one spelled alike, or the same in another table.
func suggest(key string, known []string) string {
	leaf := func(k string) string { return k[strings.LastIndex(k, ".")+1:] }
	best, least := "", max(2, len(leaf(key))/3)+1
	for _, k := range known {
		d := min(levenshtein.ComputeDistance(key, k), levenshtein.ComputeDistance(leaf(key), leaf(k))+1)
		if d < least {
			best, least = k, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
