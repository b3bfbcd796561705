package config

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

func TestTheExampleChangesNothingAsItStands(t *testing.T) {
	c, err := load(t, string(example))
	if diff := cmp.Diff(Default(), c); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTheExampleShowsEveryKey(t *testing.T) {
	doc := regexp.MustCompile(`(?m)^#(\S)`).ReplaceAll(example, []byte("$1"))
	if _, err := load(t, string(doc)); err != nil {
		t.Fatal(err)
	}
	var shown any
	if err := toml.Unmarshal(doc, &shown); err != nil {
		t.Fatal(err)
	}
	for _, key := range missing(reflect.TypeFor[Config](), shown, "") {
		t.Errorf("example.toml lacks %s", key)
	}
}

func TestEveryConfigInTheManualLoads(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md") // only a bad pattern is an error
	block := regexp.MustCompile("(?s)```toml\n(.*?)```")
	found := 0
	for _, page := range pages {
		if filepath.Base(page) == "rules.md" { // its blocks are rule files
			continue
		}
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range block.FindAllStringSubmatch(string(text), -1) {
			found++
			if _, err := load(t, match[1]); err != nil {
				t.Errorf("%s: %v in:\n%s", page, err, match[1])
			}
		}
	}
	if found == 0 {
		t.Error("found no config in the manual")
	}
}

// missing lists the keys of t that a decoded document lacks. Of free names and lists, any entry counts.
func missing(t reflect.Type, doc any, prefix string) (keys []string) {
	entries, _ := doc.([]any)
	table, _ := doc.(map[string]any)
	switch t.Kind() {
	case reflect.Map, reflect.Slice:
		all := map[string]any{}
		for _, entry := range slices.AppendSeq(entries, maps.Values(table)) {
			fields, _ := entry.(map[string]any)
			maps.Copy(all, fields)
		}
		return missing(t.Elem(), all, prefix)
	case reflect.Struct:
		for field := range t.Fields() {
			name := field.Tag.Get("toml")
			if entry, ok := table[name]; ok {
				keys = append(keys, missing(field.Type, entry, prefix+name+".")...)
			} else if name != "" && name != "-" {
				keys = append(keys, prefix+name)
			}
		}
	}
	return keys
}
