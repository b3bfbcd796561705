package tomldoc

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// value is one value of a document, with the type that it is decoded into.
type value struct {
	key    string
	data   any
	target reflect.Type
}

// flatten lists v and every value within it, parents first.
func flatten(v value) []value {
	table, isTable := v.data.(tree)
	// The library takes a single table for a list of one.
	listOfOne := v.target.Kind() == reflect.Slice && isTable && !isScalar(v.target.Elem())
	if listOfOne || v.target.Kind() == reflect.Pointer {
		v.target = v.target.Elem()
		return flatten(v)
	}
	all := []value{v}
	list, _ := v.data.([]any)
	for _, item := range list {
		all = append(all, flatten(value{key: v.key, data: item, target: memberType(v.target, "")})...)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := strings.TrimPrefix(v.key+"."+name, ".")
		all = append(all, flatten(value{key: key, data: table[name], target: memberType(v.target, name)})...)
	}
	return all
}

// memberType returns the type of what t holds under a name.
func memberType(t reflect.Type, name string) reflect.Type {
	switch t.Kind() {
	case reflect.Map, reflect.Slice, reflect.Array:
		return t.Elem()
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			if strings.EqualFold(tomlName(field), name) {
				return field.Type
			}
		}
	}
	return reflect.TypeFor[any]()
}

// isScalar reports whether t is a Boolean, a number or a string.
func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

// parserOf returns a new t as its own parser, or nil if t does not read itself from text.
func parserOf(t reflect.Type) encoding.TextUnmarshaler {
	parser, _ := reflect.New(t).Interface().(encoding.TextUnmarshaler)
	return parser
}

// valueError is a value that the parser of its type refuses.
type valueError struct {
	key string
	error
}

// checkTextValues checks the values of the types that read themselves from text.
// The library fills a struct from a table, and an integer from a number, without asking that type.
func checkTextValues(document any, t reflect.Type) error {
	for _, v := range flatten(value{data: document, target: t}) {
		parser := parserOf(v.target)
		if parser == nil {
			continue
		}
		if _, isTable := v.data.(tree); isTable {
			return valueError{key: v.key, error: errors.New("want a single value, not this table")}
		}
		if v.target.Kind() == reflect.Struct {
			continue
		}
		if err := parser.UnmarshalText(fmt.Append(nil, v.data)); err != nil {
			return valueError{key: v.key, error: err}
		}
	}
	return nil
}

// wrongTypeAt describes a value of the wrong type at the key, within it or around it. It returns "" if there is none.
func wrongTypeAt(key string, document any, t reflect.Type) string {
	for _, v := range flatten(value{data: document, target: t}) {
		related := strings.HasPrefix(v.key+".", key+".") || strings.HasPrefix(key, v.key+".")
		want, accepted := expectation(v.target)
		got := tomlType(v.data)
		if related && accepted != nil && !slices.Contains(accepted, got) {
			return fmt.Sprintf("want %s, not this %s", want, got)
		}
	}
	return ""
}

// expectation says in words what t takes, and lists the TOML types that fit. The list is nil if any does.
func expectation(t reflect.Type) (words string, accepted []string) {
	switch kind := t.Kind(); {
	case parserOf(t) != nil:
		return "a single value", []string{"string", "integer", "float", "boolean"}
	case kind == reflect.Bool:
		return "true or false, without quotes", []string{"boolean"}
	case kind == reflect.String:
		return "text in quotes", []string{"string"}
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "a whole number", []string{"integer"}
	case kind == reflect.Float32, kind == reflect.Float64:
		return "a number", []string{"integer", "float"}
	case kind == reflect.Slice, kind == reflect.Array:
		return "a list in [brackets]", []string{"array"}
	case kind == reflect.Struct, kind == reflect.Map:
		return "a table", []string{"table"}
	}
	return "", nil
}

// tomlType names the TOML type of a decoded value.
func tomlType(data any) string {
	switch data.(type) {
	case string:
		return "string"
	case int64:
		return "integer"
	case float64:
		return "float"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case tree:
		return "table"
	}
	return "date or time"
}
