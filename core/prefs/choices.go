package prefs

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"agentdeck/core/message"
)

// Choices are what was chosen from the menu or the window, by the JSON names of [Prefs].
// No method changes them in place.
type Choices map[string]choice

type choice struct {
	Value json.RawMessage `json:"value"`
	// Over is the config file's value when the choice was made.
	Over json.RawMessage `json:"over,omitempty"`
}

// Choose returns c with one more choice, given as JSON, over what the config file says.
func (c Choices) Choose(file Prefs, key string, value json.RawMessage) (Choices, error) {
	next := Choices{}
	maps.Copy(next, c)
	over := fieldsOf(file)[key]
	next[key] = choice{Value: value, Over: over}
	if bytes.Equal(value, over) {
		delete(next, key)
	}
	if _, err := next.Apply(file); err != nil {
		return c, err
	}
	return next, nil
}

// Standing drops the choices whose keys have been changed in the config file since they were made.
func (c Choices) Standing(file Prefs) Choices {
	fields := fieldsOf(file)
	return c.without(func(key string, made choice) bool { return !bytes.Equal(made.Over, fields[key]) })
}

// Reset drops the choices that override the config file. Those that it has no key for, such as the window's position, stay.
func (c Choices) Reset() Choices {
	return c.without(func(_ string, made choice) bool { return made.Over != nil })
}

func (c Choices) without(drop func(string, choice) bool) Choices {
	rest := maps.Clone(c)
	maps.DeleteFunc(rest, drop)
	return rest
}

// Apply returns the config file's preferences with the choices over them. With an error, it returns the file's alone.
func (c Choices) Apply(file Prefs) (Prefs, error) {
	fields := fieldsOf(file)
	var p Prefs
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if fields[key] != nil {
			p.Overridden = append(p.Overridden, key)
		}
		fields[key] = c[key].Value
	}
	if err := setFields(&p, fields); err != nil {
		return file, message.New("not_a_preference", "not a preference: {cause}", err)
	}
	if key, err := p.Check(); err != nil {
		return file, message.New("bad_preference", "{key}: {cause}", key, err)
	}
	return p, nil
}

// setFields fills p from JSON values, and refuses a name that it lacks.
func setFields(p *Prefs, fields map[string]json.RawMessage) error {
	data, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(p)
}

// fieldsOf returns the config file's values as JSON. The keys that no config has are empty there, and so left out.
func fieldsOf(file Prefs) (fields map[string]json.RawMessage) {
	data, _ := json.Marshal(file) // plain data
	_ = json.Unmarshal(data, &fields)
	return fields
}
