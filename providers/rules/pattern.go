package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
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
	compile := func() *regexp.Regexp { return regexp.MustCompile(source) }
	*p = Pattern{source: source, groups: parsed.MaxCap(), compiled: sync.OnceValue(compile)}
	return nil
}

// MarshalText implements [encoding.TextMarshaler].
func (p *Pattern) MarshalText() ([]byte, error) { return []byte(p.source), nil }

func (p *Pattern) String() string { return p.source }

// NumSubexp returns the number of its groups.
func (p *Pattern) NumSubexp() int { return p.groups }

// MatchString reports whether text has a match.
func (p *Pattern) MatchString(text string) bool { return p.compiled().MatchString(text) }

// matches reports whether text has a match for a pattern that may be nil.
func matches(pattern *Pattern, text string) bool {
	return pattern != nil && pattern.MatchString(text)
}

// matchesWhole reports whether all of text is the match of a pattern that may be nil.
func matchesWhole(pattern *Pattern, text string) bool {
	return pattern != nil && text != "" && pattern.compiled().FindString(text) == text
}

func matchesAny(patterns []*Pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p *Pattern) bool { return p.MatchString(text) })
}
