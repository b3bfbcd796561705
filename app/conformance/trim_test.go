package conformance

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/providers/providertest/mockmodel"
)

// vocabulary holds, in lower case, each word in a provider's strings and field
// names. A provider can read no field that is not among them.
type vocabulary map[string]bool

var word = regexp.MustCompile(`[\w$]+`)

func readVocabulary(providers ...string) (vocabulary, error) {
	v := vocabulary{}
	var files []string
	for _, name := range providers {
		own, _ := filepath.Glob(filepath.Join(repository, "providers", "builtin", name, "*.go")) // the pattern is valid
		if len(own) == 0 {
			return nil, fmt.Errorf("the provider %s has no Go files", name)
		}
		files = append(files, own...)
	}
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		ast.Inspect(file, v.learn)
	}
	return v, nil
}

func (v vocabulary) learn(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BasicLit:
		for _, w := range word.FindAllString(n.Value, -1) {
			v[strings.ToLower(w)] = true
		}
	case *ast.StructType:
		for _, field := range n.Fields.List {
			for _, name := range field.Names {
				v[strings.ToLower(name.Name)] = true
			}
		}
	}
	return true
}

// has reports whether the provider knows every word of a name, such as "thread/started".
func (v vocabulary) has(name string) bool {
	for _, w := range word.FindAllString(name, -1) {
		if !v[strings.ToLower(w)] {
			return false
		}
	}
	return true
}

// A longer string is a CLI's own instructions to the model. The mock's calls, which hold the marker, may be twice as long.
const maxString = 200

// openingTag is kept of a long string, since CLIs mark their own messages with one.
var openingTag = regexp.MustCompile(`^<[\w-]+>`)

// idElement matches an element of such a message that holds an id, and has a group for its name.
var idElement = regexp.MustCompile(`<([\w-]+-id)>[\w-]+</[\w-]+>`)

// outline returns what is kept of a long string: its opening tag, and the ids that the provider knows by name.
func (v vocabulary) outline(text string) string {
	kept := []string{openingTag.FindString(text)}
	for _, element := range idElement.FindAllStringSubmatch(text, -1) {
		if v.has(element[1]) {
			kept = append(kept, element[0])
		}
	}
	return strings.Join(kept, "")
}

// trim drops the fields that the provider cannot read. Paths stay as keys, and
// so does whatever holds the marker, so that a replay can still show a leak.
func (v vocabulary) trim(value gjson.Result) json.RawMessage {
	var parts []string
	switch {
	case value.IsArray():
		for _, item := range value.Array() {
			parts = append(parts, string(v.trim(item)))
		}
		return json.RawMessage("[" + strings.Join(parts, ",") + "]")
	case value.IsObject():
		for key, field := range value.ForEach {
			if v.has(key.Str) || strings.HasPrefix(key.Str, "/") || strings.Contains(field.Raw, mockmodel.Marker) {
				parts = append(parts, key.Raw+":"+string(v.trim(field)))
			}
		}
		return json.RawMessage("{" + strings.Join(parts, ",") + "}")
	case strings.Contains(value.Str, mockmodel.Marker):
		if len(value.Str) > 2*maxString {
			return mockmodel.JSON("%s", v.outline(value.Str)+mockmodel.Marker)
		}
	case len(value.Str) > maxString:
		return mockmodel.JSON("%s", v.outline(value.Str))
	}
	return json.RawMessage(value.Raw)
}
