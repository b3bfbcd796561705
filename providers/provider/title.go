package provider

import (
	"strings"
	"unicode"

	"agentdeck/core/lazy"
)

// Origin is who made a conversation's name, as far as that is proved.
type Origin uint8

// The origins. The zero value proves nothing, so that a name is hidden unless a provider vouches for it.
const (
	// Unproved is a name that the CLI may have made from a prompt.
	Unproved Origin = iota
	// Named is a name that the person gave.
	Named
	// Generated is a name that a model wrote.
	Generated
	// NamedOrGenerated is one of those two, where the CLI does not say which. See [NameCheck].
	NamedOrGenerated
)

// Name is what a CLI calls a conversation.
type Name struct {
	Text   string
	Origin Origin
}

// Title returns the first of the names whose origin is proved, or "".
// Every title, of a live session or a past one, comes from here.
func Title(names ...Name) string {
	for _, name := range names {
		if name.Text != "" && name.Origin != Unproved {
			return name.Text
		}
	}
	return ""
}

// NameCheck proves the origin of a name that a CLI keeps in one field, whether the person gave it, a model
// wrote it, or the CLI copied it from a prompt. It rules out the last by comparing the name with each prompt
// that the CLI could have used. Comparing it with only some of them proves nothing.
type NameCheck struct {
	Text string

	compared, copied bool
}

// markup matches the Markdown that has words which are not drawn: a link, a tag, an entity, a fence or a list's number.
var markup = lazy.Regexp("[\\[<&]|```|~~~|(?m)^[\\s>*+-]*\\d+[.)]")

// Compare takes one of the prompts that the CLI could have made the name from.
func (c *NameCheck) Compare(prompt string) {
	c.compared = true
	if madeFrom(c.Text, prompt) {
		c.copied = true
	}
}

// CompareExpanded takes a prompt that may be a command's template, filled in with what the person typed.
// Their words may then be anywhere in it, and in any order.
func (c *NameCheck) CompareExpanded(prompt string) {
	c.Compare(prompt)
	whole := letters(prompt)
	for word := range strings.FieldsFuncSeq(c.Text, separates) {
		if !strings.Contains(whole, word) {
			return
		}
	}
	c.copied = true
}

// madeFrom reports whether a CLI may have made a name out of a prompt. It leaves out what an
// editor or an attachment has put before the person's words, and keeps of Markdown what is drawn.
func madeFrom(name, prompt string) bool {
	wanted := letters(name)
	whole := letters(prompt)
	if strings.HasPrefix(whole, wanted) || strings.HasSuffix(whole, wanted) {
		return true
	}
	return markup().MatchString(prompt) && spells(prompt, wanted)
}

// spells reports whether some of a text's words, in their order, have just the wanted letters.
func spells(text, wanted string) bool {
	spelled := make([]bool, len(wanted)+1) // whether the words so far can spell that many bytes
	spelled[0] = true
	for word := range strings.FieldsFuncSeq(text, separates) {
		for end := len(wanted); end >= len(word); end-- {
			start := end - len(word)
			if spelled[start] && wanted[start:end] == word {
				spelled[end] = true
			}
		}
	}
	return spelled[len(wanted)]
}

// Copied reports whether the name may have been made from one of the prompts so far.
func (c *NameCheck) Copied() bool { return c.copied }

// Name returns the name with its origin. complete says that Compare has had every such prompt.
func (c *NameCheck) Name(complete bool) Name {
	shortened := strings.HasSuffix(c.Text, "…") || strings.HasSuffix(c.Text, "...")
	if !complete || !c.compared || c.copied || shortened {
		return Name{Text: c.Text}
	}
	return Name{Text: c.Text, Origin: NamedOrGenerated}
}

// letters returns the letters and digits of s, which stay the same when a CLI puts text on one line.
func letters(s string) string {
	return strings.Join(strings.FieldsFunc(s, separates), "")
}

func separates(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
