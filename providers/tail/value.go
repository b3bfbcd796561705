package tail

import (
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Value is JSON text, decoded only as far as it is asked about. Most of a
// transcript is strings that nobody reads, and gjson visits their every byte.
// The empty Value is a missing one.
type Value string

// View reads a record in place. Strings in the result may point into line, so
// a [Log] must clone those that it keeps.
func View(line []byte) Value { return Value(unsafe.String(unsafe.SliceData(line), len(line))) }

// Parse is [View], for gjson's paths.
func Parse(line []byte) gjson.Result { return View(line).Decode() }

// Keep returns a copy of the string at a path, which unlike the record may be kept.
func Keep(r gjson.Result, path string) string { return strings.Clone(r.Get(path).Str) }

// Decode gives a string's text, a number's value, and so on.
func (v Value) Decode() gjson.Result { return gjson.Parse(string(v)) }

// Text returns a string's text, or "" for any other value.
func (v Value) Text() string { return v.Decode().Str }

// HasPrefix reports whether v is a string that starts with prefix, which must need no escape.
func (v Value) HasPrefix(prefix string) bool {
	return v.at(0) == '"' && strings.HasPrefix(string(v[1:]), prefix)
}

// Get returns an object's first member of that name.
func (v Value) Get(name string) Value {
	for key, value := range v.Members {
		if key == name {
			return value
		}
	}
	return ""
}

// Members yields an object's keys, as they are written, and values.
func (v Value) Members(yield func(string, Value) bool) {
	if v.at(0) == '{' {
		v.object(0, 0, yield)
	}
}

// Items yields an array's values.
func (v Value) Items(yield func(Value) bool) {
	if v.at(0) == '[' {
		v.array(0, 0, yield)
	}
}

// whole reports whether v is one object. It judges the structure, and not what strings and numbers hold.
func (v Value) whole() bool { return v.at(0) == '{' && v.object(0, 0, nil) == len(v) }

// broken takes the place of an offset in text that is not JSON. It is past the end of any.
const broken = 1<<31 - 2

// maxDepth bounds the stack that a record can make us use.
const maxDepth = 1000

func (v Value) at(i int) byte {
	if uint(i) < uint(len(v)) {
		return v[i]
	}
	return 0
}

func (v Value) space(i int) int {
	for i < len(v) && v[i] <= ' ' && (v[i] == ' ' || v[i] == '\t' || v[i] == '\r' || v[i] == '\n') {
		i++
	}
	return i
}

// value, and the methods for each kind of value, take the offset of its start and return that of its end.
func (v Value) value(i, depth int) int {
	c := v.at(i)
	switch {
	case c == '"':
		return v.quoted(i)
	case depth > maxDepth:
		return broken
	case c == '{':
		return v.object(i, depth+1, nil)
	case c == '[':
		return v.array(i, depth+1, nil)
	case c == '-' || '0' <= c && c <= '9':
		return v.number(i)
	}
	for _, word := range [...]Value{"null", "false", "true"} {
		end := i + len(word)
		if i < len(v) && end <= len(v) && v[i:end] == word {
			return end
		}
	}
	return broken
}

func (v Value) number(i int) int {
	for inNumber(v.at(i)) {
		i++
	}
	return i
}

func inNumber(c byte) bool {
	return '0' <= c && c <= '9' || c == '-' || c == '+' || c == '.' || c == 'e' || c == 'E'
}

func (v Value) quoted(i int) int {
	for {
		n := strings.IndexByte(string(v[i+1:]), '"')
		if n < 0 {
			return broken
		}
		i += 1 + n
		slashes := 0
		for v[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}

func (v Value) object(i, depth int, yield func(string, Value) bool) int {
	i = v.space(i + 1)
	if v.at(i) == '}' {
		return i + 1
	}
	for v.at(i) == '"' {
		keyEnd := v.quoted(i)
		colon := v.space(keyEnd)
		if v.at(colon) != ':' {
			break
		}
		start := v.space(colon + 1)
		end := v.value(start, depth)
		if end == broken {
			break
		}
		if yield != nil && !yield(string(v[i+1:keyEnd-1]), v[start:end]) {
			break
		}
		i = v.space(end)
		if v.at(i) == '}' {
			return i + 1
		}
		if v.at(i) != ',' {
			break
		}
		i = v.space(i + 1)
	}
	return broken
}

func (v Value) array(i, depth int, yield func(Value) bool) int {
	i = v.space(i + 1)
	if v.at(i) == ']' {
		return i + 1
	}
	for {
		end := v.value(i, depth)
		if end == broken {
			return broken
		}
		if yield != nil && !yield(v[i:end]) {
			return broken
		}
		i = v.space(end)
		if v.at(i) == ']' {
			return i + 1
		}
		if v.at(i) != ',' {
			return broken
		}
		i = v.space(i + 1)
	}
}
