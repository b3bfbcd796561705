// Package tomldoc decodes TOML that people write by hand, with errors that
// lead them to the mistake.
package tomldoc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"agentdeck/core/bom"

	"github.com/pelletier/go-toml/v2"
)

// Decode fills the struct that v points to, and refuses keys that it lacks.
// An error names the file, the line and the key.
func Decode(file string, data []byte, v any) error {
	data = normalize(data)
	err := decode(data, v)
	if err == nil {
		return nil
	}
	m := explain(err, data, reflect.TypeOf(v).Elem())
	if m.key == "" {
		return fmt.Errorf("%s:%d: %s", file, m.line, m.text)
	}
	return fmt.Errorf("%s:%d: %s: %s", file, m.line, m.key, m.text)
}

// Blame words err as a mistake at a dotted key that decoded well but makes no sense.
func Blame(file string, data []byte, key string, err error) error {
	data = normalize(data)
	mention := regexp.MustCompile(`(?m)^[^#=\n]*\b` + regexp.QuoteMeta(lastPart(key)) + `\b`)
	at := mention.FindIndex(data)
	if at == nil {
		return fmt.Errorf("%s: %s: %w", file, key, err)
	}
	line := 1 + bytes.Count(data[:at[0]], []byte("\n"))
	return fmt.Errorf("%s:%d: %s: %w", file, line, key, err)
}

// normalize returns a document as UTF-8, with no byte order mark and with LF line ends.
func normalize(data []byte) []byte {
	data = bom.Decode(data)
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
	return checkTextValues(untyped, reflect.TypeOf(v))
}

// mistake is an error in a document, in words for its author.
type mistake struct {
	line int
	key  string // empty if it is unknown, or the text names it
	text string
}

// explain says where and why data could not be decoded into the type t.
func explain(err error, data []byte, t reflect.Type) mistake {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return unknownKey(&unknown.Errors[0], t)
	}
	lines := bytes.SplitAfter(data, []byte("\n"))
	var m mistake
	if positioned, ok := errors.AsType[*toml.DecodeError](err); ok {
		m = explainAt(positioned, data, lines, t)
	} else {
		m = firstRefusedValue(err, lines, t)
	}
	if m.key == "" {
		m.key = keyOn(lines[m.line-1])
	}
	if hint := characterHint(lines[m.line-1]); hint != "" {
		m.text = hint
	}
	return m
}

// explainAt explains an error to which the library gives a position: bad syntax, or a value that does not fit.
func explainAt(err *toml.DecodeError, data []byte, lines [][]byte, t reflect.Type) mistake {
	line, column := err.Position()
	m := mistake{line: min(line, len(lines)), key: strings.Join(err.Key(), "."), text: errorText(err)}
	var untyped any
	if syntaxErr := toml.Unmarshal(data, &untyped); syntaxErr == nil {
		m.text = cmp.Or(wrongTypeAt(m.key, untyped, t), m.text)
	} else if isBadEscape(lines[m.line-1], column) {
		m.text = "put text with backslashes in 'single quotes'"
	}
	return m
}

// firstRefusedValue finds a value that its type's own parser refuses. Such an error has
// no position, so it decodes more and more of the lines until one occurs.
func firstRefusedValue(err error, lines [][]byte, t reflect.Type) mistake {
	line := 1
	for ; line < len(lines); line++ {
		early := decode(bytes.Join(lines[:line], nil), reflect.New(t).Interface())
		_, positioned := errors.AsType[*toml.DecodeError](early)
		if early != nil && !positioned {
			err = early
			break
		}
	}
	refused, _ := errors.AsType[valueError](err)
	return mistake{line: line, key: refused.key, text: errorText(err)}
}

// errorText is the error's text without the library's name.
func errorText(err error) string { return strings.TrimPrefix(err.Error(), "toml: ") }

// lastPart returns what follows the last dot of a key.
func lastPart(key string) string { return key[strings.LastIndex(key, ".")+1:] }
