package message

import (
	"slices"
	"strconv"
	"strings"
)

// Translate writes the message and its causes with the templates of another language. A template
// has the placeholders of the code's English, in any order. Where it is empty, the English is used.
func (m Message) Translate(template func(Message) string) string {
	write := func(cause Message) string { return cause.Translate(template) }
	if translated := template(m); translated != "" {
		return m.fill(translated, write)
	}
	text := m.Text
	for _, cause := range m.Causes { // words with no code may still wrap some that have one
		text = strings.Replace(text, cause.Text, write(cause), 1)
	}
	return text
}

// Format returns words that need no code, since they never leave the process. The values belong to the placeholders
// of english, as in [New], and are filled into template, which is english or its translation.
func Format(english, template string, values []any, write func(cause Message) string) string {
	if len(values) == 0 {
		return template
	}
	return withValues(english, values).fill(template, write)
}

// withValues returns a message that has only its arguments.
func withValues(english string, values []any) Message {
	var m Message
	names := placeholders(english)
	for i := range min(len(names), len(values)) {
		m.set(names[i], values[i])
	}
	return m
}

// fill replaces each {name} in template with that argument, and each {name:q} with it
// in quotes. What an argument holds is never taken for a placeholder.
func (m Message) fill(template string, write func(cause Message) string) string {
	var replacements []string
	add := func(name, value string) {
		replacements = append(replacements, "{"+name+"}", value, "{"+name+":q}", strconv.Quote(value))
	}
	for name, value := range m.Args {
		add(name, value)
	}
	for name, cause := range m.Causes {
		add(name, write(cause))
	}
	return strings.NewReplacer(replacements...).Replace(template)
}

// placeholders lists the names in a template, each once, in their order.
func placeholders(template string) []string {
	var names []string
	for _, afterBrace := range strings.Split(template, "{")[1:] {
		name, _, _ := strings.Cut(afterBrace, "}")
		name = strings.TrimSuffix(name, ":q")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Phrase returns its argument, which must be a literal. It marks fixed English that is stored
// or sent as a plain string, so that the catalogue has it, and whoever shows it can translate it.
func Phrase(english string) string { return english }
