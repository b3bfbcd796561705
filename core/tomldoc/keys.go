package tomldoc

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
)

// unknownKey explains a key that the type t does not have.
func unknownKey(err *toml.DecodeError, t reflect.Type) mistake {
	line, _ := err.Position()
	key := strings.Join(err.Key(), ".")
	text := fmt.Sprintf("unknown key %q", key)
	if meant := closest(key, acceptedKeys(t, "", err.Key())); meant != "" {
		text += fmt.Sprintf("; did you mean %q?", meant)
	}
	return mistake{line: line, text: text}
}

// acceptedKeys lists the dotted keys that t accepts. Where any name will do, as in a map, it takes the name from typed.
func acceptedKeys(t reflect.Type, prefix string, typed []string) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		if t.Kind() == reflect.Map {
			depth := min(strings.Count(prefix, "."), len(typed)-1)
			prefix += typed[depth] + "."
		}
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var keys []string
	for field := range t.Fields() {
		name := tomlName(field)
		if name != "" && name != "-" {
			keys = append(keys, prefix+name)
			keys = append(keys, acceptedKeys(field.Type, prefix+name+".", typed)...)
		}
	}
	return keys
}

func tomlName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return name
}

// closest returns the known key that was likely meant: one spelled alike, or the same in another table. It may be "".
func closest(key string, known []string) string {
	best := ""
	least := max(2, len(lastPart(key))/3) + 1
	for _, candidate := range known {
		misspelled := levenshtein.ComputeDistance(key, candidate)
		misplaced := levenshtein.ComputeDistance(lastPart(key), lastPart(candidate)) + 1
		if distance := min(misspelled, misplaced); distance < least {
			best = candidate
			least = distance
		}
	}
	return best
}
