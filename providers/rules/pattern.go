package rules

import (
	"regexp"
	"regexp/syntax"
	"sync"
)

// Pattern is a regular expression that is checked when it is read, and compiled when it is first
// used. The rules of a CLI that never runs then cost only their text.
type Pattern struct {
	source   string
	groups   int
	compiled func() *regexp.Regexp
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Pattern) UnmarshalText(text []byte) error {
	source := string(text)
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return err
	}
	*p = Pattern{source: source, groups: parsed.MaxCap(), compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
	return nil
}

// MarshalText implements [encoding.TextMarshaler].
func (p *Pattern) MarshalText() ([]byte, error) { return []byte(p.source), nil }

func (p *Pattern) String() string { return p.source }

// NumSubexp returns the number of its groups.
func (p *Pattern) NumSubexp() int { return p.groups }

// MatchString reports whether text has a match.
func (p *Pattern) MatchString(text string) bool { return p.compiled().MatchString(text) }
