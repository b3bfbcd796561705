package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentdeck/core/bom"

	"github.com/tailscale/hujson"
)

// document is a settings file, with its comments and spacing.
type document struct {
	root hujson.Value
	// prefix is any byte order mark. newline and indent are the file's own.
	prefix, newline, indent string
}

// parse takes a blank file for an empty object.
func parse(data []byte) (*document, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	d := &document{newline: "\n", indent: "  "}
	text, marked := strings.CutPrefix(string(data), bom.Mark)
	if marked {
		d.prefix = bom.Mark
	}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if strings.TrimSpace(text) == "" {
		text = "{}" + d.newline
	}
	var err error
	// The parser wants a line break after a last comment.
	d.root, err = hujson.Parse([]byte(text + "\n"))
	if err != nil {
		reason := strings.TrimPrefix(err.Error(), "hujson: ")
		if place, _, quotes := strings.Cut(reason, "invalid literal"); quotes { // what follows can be a key
			reason = place + "a value lacks its quotes, or has a bad escape"
		}
		return nil, fmt.Errorf("it is not valid JSON: %s", reason)
	}
	d.root.AfterExtra = d.root.AfterExtra[:len(d.root.AfterExtra)-1]
	top, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if len(top.Members) > 0 {
		_, last := lastLine(top.Members[0].Name.BeforeExtra)
		if last != "" {
			d.indent = strings.TrimLeft(last, "\r\n")
		}
	}
	return d, nil
}

func (d *document) bytes() []byte { return append([]byte(d.prefix), d.root.Pack()...) }

// lastLine splits off the line break and indentation that end some spacing, if they do.
func lastLine(extra hujson.Extra) (before, last string) {
	text := string(extra)
	before, broken := strings.CutSuffix(strings.TrimRight(text, " \t"), "\n")
	if !broken {
		return text, ""
	}
	before = strings.TrimSuffix(before, "\r")
	return before, text[len(before):]
}

// member returns the value of an object's member, or nil. Of duplicates, the CLIs read the last.
func member(v *hujson.Value, name string) *hujson.Value {
	if object, ok := valueOf(v).(*hujson.Object); ok {
		for i := range slices.Backward(object.Members) {
			m := &object.Members[i]
			if text(&m.Name) == name {
				return &m.Value
			}
		}
	}
	return nil
}

// children returns an object's values or an array's elements.
func children(v *hujson.Value) (values []*hujson.Value) {
	switch c := valueOf(v).(type) {
	case *hujson.Object:
		for i := range c.Members {
			values = append(values, &c.Members[i].Value)
		}
	case *hujson.Array:
		for i := range c.Elements {
			values = append(values, &c.Elements[i])
		}
	}
	return values
}

func valueOf(v *hujson.Value) hujson.ValueTrimmed {
	if v == nil {
		return nil
	}
	return v.Value
}

// text returns a string's value, or "" for anything else.
func text(v *hujson.Value) string {
	literal, ok := valueOf(v).(hujson.Literal)
	if ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

// quoted is a JSON string that leaves a shell's > and & readable.
func quoted(s string) hujson.Literal {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSpace(b.Bytes())
}

// add appends a value, on a line of its own, to a container at some depth. An array ignores the name.
func (d *document) add(container *hujson.Value, depth int, name string, value hujson.ValueTrimmed) *hujson.Value {
	v := hujson.Value{Value: value}
	earlier := children(container)
	if len(earlier) > 0 && earlier[len(earlier)-1].AfterExtra != nil {
		v.AfterExtra = hujson.Extra{} // a trailing comma
	}
	end := spaceAtEnd(container)
	comments, last := lastLine(*end)
	if last == "" {
		last = d.newline + strings.Repeat(d.indent, depth)
	}
	before := hujson.Extra(comments + d.newline + strings.Repeat(d.indent, depth+1))
	*end = hujson.Extra(last)
	switch c := container.Value.(type) {
	case *hujson.Object:
		v.BeforeExtra = hujson.Extra(" ")
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: quoted(name)}, Value: v})
	case *hujson.Array:
		v.BeforeExtra = before
		c.Elements = append(c.Elements, v)
	}
	siblings := children(container)
	return siblings[len(siblings)-1]
}

// spaceAtEnd returns the spacing before a container's closing bracket.
func spaceAtEnd(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

// spaceBefore returns the spacing before a container's child, or its closing spacing if there are not that many.
func spaceBefore(container *hujson.Value, i int) *hujson.Extra {
	if i >= len(children(container)) {
		return spaceAtEnd(container)
	}
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.Members[i].Name.BeforeExtra
	}
	return &children(container)[i].BeforeExtra
}

// drop removes the children that unwanted picks, and keeps the comments before them. It reports whether there were any.
func drop(container *hujson.Value, unwanted func(*hujson.Value) bool) (dropped bool) {
	for i, child := range slices.Backward(children(container)) {
		if !unwanted(child) {
			continue
		}
		dropped = true
		comma := child.AfterExtra != nil
		comments, _ := lastLine(*spaceBefore(container, i))
		if strings.TrimSpace(comments) != "" {
			next := spaceBefore(container, i+1)
			if !bytes.HasPrefix(bytes.TrimLeft(*next, "\r"), []byte("\n")) {
				comments = string(*spaceBefore(container, i)) // a line comment needs its line break
			}
			*next = append(hujson.Extra(comments), *next...)
		}
		switch c := container.Value.(type) {
		case *hujson.Object:
			c.Members = slices.Delete(c.Members, i, i+1)
		case *hujson.Array:
			c.Elements = slices.Delete(c.Elements, i, i+1)
		}
		fixLastComma(container, i, comma)
	}
	return dropped
}

// fixLastComma follows the removal of a container's child i. The last child has a trailing comma if its AfterExtra is not nil.
func fixLastComma(container *hujson.Value, i int, comma bool) {
	left := children(container)
	end := spaceAtEnd(container)
	switch {
	case isEmpty(container):
		*end = nil
	case i == 0 || i < len(left): // the last child is the same, or there is none
	case comma:
		left[i-1].AfterExtra = append(hujson.Extra{}, left[i-1].AfterExtra...)
	default:
		*end = slices.Concat(left[i-1].AfterExtra, *end)
		left[i-1].AfterExtra = nil
	}
}

// isEmpty reports whether a container holds nothing, not even a comment.
func isEmpty(container *hujson.Value) bool {
	return len(children(container)) == 0 && spaceAtEnd(container).IsStandard()
}
