package tomldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"agentdeck/core/bom"
)

// ErrLayout means that a document is written in a way, such as with an inline table, that the edit cannot follow.
var ErrLayout = errors.New("the document cannot be edited there")

// tree is a decoded document or table.
type tree = map[string]any

// document is one that is being edited. An edit changes only its own text, and is proved by decoding the result.
type document struct {
	mark, text, newline string
	statements          []statement
	// want starts as what the document says. An edit makes it what the result must say.
	want tree
}

// statement is a table's header, or a key with its value.
type statement struct {
	// path is dotted, from the top of the document.
	path   string
	header bool
	// The offsets of its first key, of the end of its last, and of its own end.
	start, keyEnd, end int
}

func parse(data []byte) (*document, error) {
	text, marked := strings.CutPrefix(string(data), bom.Mark)
	d := &document{text: text, newline: "\n", want: tree{}}
	if marked {
		d.mark = bom.Mark
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		d.text += d.newline
	}
	if toml.Unmarshal([]byte(d.text), &d.want) != nil {
		return nil, ErrLayout
	}
	var parser unstable.Parser
	parser.Reset([]byte(d.text))
	table := ""
	for parser.NextExpression() {
		s := statementOf(parser.Expression())
		if s.header {
			table = s.path + "."
		} else {
			s.path = table + s.path
		}
		d.statements = append(d.statements, s)
	}
	return d, parser.Error()
}

func statementOf(node *unstable.Node) statement {
	s := statement{header: node.Kind != unstable.KeyValue}
	var parts []string
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		if parts == nil {
			s.start = int(key.Raw.Offset)
		}
		parts = append(parts, string(key.Data))
		s.keyEnd = int(key.Raw.Offset + key.Raw.Length)
	}
	s.path = strings.Join(parts, ".")
	s.end = max(s.keyEnd, int(node.Raw.Offset+node.Raw.Length))
	return s
}

func (d *document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

func (d *document) lineEnd(at int) int { return at + strings.IndexByte(d.text[at:], '\n') + 1 }

func (d *document) insert(at int, line string) string {
	return d.text[:at] + line + d.newline + d.text[at:]
}

// firstMatching returns the first of the candidates that says what is wanted.
func (d *document) firstMatching(candidates ...string) ([]byte, error) {
	for _, text := range candidates {
		got := tree{}
		if toml.Unmarshal([]byte(text), &got) == nil && reflect.DeepEqual(withoutEmpty(got), withoutEmpty(d.want)) {
			return []byte(d.mark + text), nil
		}
	}
	return nil, ErrLayout
}

func withoutEmpty(t tree) tree {
	t = maps.Clone(t)
	maps.DeleteFunc(t, func(_ string, value any) bool {
		v := reflect.ValueOf(value)
		return (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
	})
	return t
}

// table returns the wanted table with that name, which it adds if need be. With no name, it is the top.
func (d *document) table(name string) tree {
	if name == "" {
		return d.want
	}
	t, ok := d.want[name].(tree)
	if !ok {
		t = tree{}
		d.want[name] = t
	}
	return t
}

// literal writes a value on one line.
func literal[V bool | string | []any](value V) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text) // what JSON writes of these is TOML too
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it cannot fail
	return strings.TrimSpace(text.String())
}

// Set gives a key a value, and keeps all else, comments too. The key is at the top, or dotted with its table, as in "deck.motion".
func Set[V bool | string | []any](data []byte, path string, value V) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	key := lastPart(path)
	table := strings.TrimSuffix(strings.TrimSuffix(path, key), ".")
	d.table(table)[key] = value
	assignment := " = " + literal(value)
	for _, s := range d.statements {
		if s.path == path && !s.header {
			return d.firstMatching(d.text[:s.keyEnd] + assignment + d.text[s.end:])
		}
	}
	if at, found := d.placeFor(table, key); found {
		return d.firstMatching(d.insert(at, key+assignment))
	}
	asTable := d.withTable("["+table+"]", key+assignment)
	return d.firstMatching(asTable, d.insert(0, path+assignment)) // the second is for a table of dotted keys
}

// placeFor returns where a new key goes: below a comment that shows it, or else first in its table.
func (d *document) placeFor(table, key string) (at int, found bool) {
	from, to := 0, len(d.text)
	found = table == ""
	for _, s := range d.statements {
		if s.header && found {
			to = s.start
			break
		}
		if s.header && s.path == table {
			from = d.lineEnd(s.end)
			found = true
		}
	}
	example := regexp.MustCompile(`(?m)^#\s*` + regexp.QuoteMeta(key) + `\s*=`).FindStringIndex(d.text[from:to])
	if example == nil {
		return from, found
	}
	return d.lineEnd(from + example[0]), found
}

func (d *document) withTable(lines ...string) string {
	table := strings.Join(lines, d.newline) + d.newline
	if d.text == "" {
		return table
	}
	return d.text + d.newline + table
}

// Field is a key of a new table.
type Field struct{ Key, Value string }

func tableOf(header string, fields []Field) (lines []string, values tree) {
	lines = []string{header}
	values = tree{}
	for _, f := range fields {
		lines = append(lines, f.Key+" = "+literal(f.Value))
		values[f.Key] = f.Value
	}
	return lines, values
}

// AddTable adds [parent.name] at the end.
func AddTable(data []byte, parent, name string, fields ...Field) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	lines, values := tableOf("["+parent+"."+name+"]", fields)
	d.table(parent)[name] = values
	return d.firstMatching(d.withTable(lines...))
}

// AddElement adds [[array]] at the end.
func AddElement(data []byte, array string, fields ...Field) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	lines, values := tableOf("[["+array+"]]", fields)
	elements, _ := d.want[array].([]any)
	d.want[array] = append(elements, values)
	return d.firstMatching(d.withTable(lines...))
}

// RemoveTable takes out the lines of [parent.name], and leaves the comments between them.
func RemoveTable(data []byte, parent, name string) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	delete(d.table(parent), name)
	return d.firstMatching(d.withoutEach(parent + "." + name)...)
}

// RemoveElement is [RemoveTable] for the [[array]] with that index.
func RemoveElement(data []byte, array string, index int) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	elements, _ := d.want[array].([]any)
	if index >= len(elements) {
		return nil, ErrLayout
	}
	d.want[array] = slices.Delete(elements, index, index+1)
	return d.firstMatching(d.withoutEach(array)...)
}

// withoutEach returns, for each table with that header, the text without it.
func (d *document) withoutEach(path string) (candidates []string) {
	for i, header := range d.statements {
		if !header.header || header.path != path {
			continue
		}
		text := d.text[:d.lineStart(header.start)]
		from := d.lineEnd(header.end)
		for _, s := range d.statements[i+1:] {
			if s.header {
				break
			}
			text += d.text[from:d.lineStart(s.start)]
			from = d.lineEnd(s.end)
		}
		if from == len(d.text) && strings.HasSuffix(text, d.newline+d.newline) { // as it was before the table was added
			text = strings.TrimSuffix(text, d.newline)
		}
		candidates = append(candidates, text+d.text[from:])
	}
	return candidates
}
