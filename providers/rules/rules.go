// Package rules holds what can be said of a CLI without code: how to know its
// process, and what its screen and title mean. docs/rules.md gives the format.
package rules

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"agentdeck/core/session"
	"agentdeck/core/tomldoc"
)

// Set is one CLI's rule file.
type Set struct {
	// Name starts the ids of the CLI's sessions.
	Name string `toml:"name"`
	// Label is the CLI's full name.
	Label string `toml:"label"`
	// Tested is the version that the rules were checked against, if any.
	Tested  string  `toml:"tested"`
	Process Process `toml:"process"`
	Home    Home    `toml:"home"`
	Expect  Expect  `toml:"expect"`
	// Screen and Title are tried in order, and the first rule that matches wins.
	Screen []Rule `toml:"screen"`
	Title  []Rule `toml:"title"`
	// Menu has the screens that look like a dialog, but that only the person opens. Its rules have no state.
	Menu []Rule `toml:"menu"`
	// Prompt, Answer and Launch widen what may happen, so [Set.With] leaves them alone.
	Prompt *Prompt  `toml:"prompt"`
	Answer []Answer `toml:"answer"`
	Launch *Launch  `toml:"launch"`
}

// Expect says what a healthy session has, so that doctor can tell when it is gone.
type Expect struct {
	// Report names the CLI's standing report, such as "status file".
	Report string `toml:"report"`
	// Title matches each title that the CLI sets, and TitleFix says how to have them back.
	Title    *Pattern `toml:"title"`
	TitleFix string   `toml:"title_fix"`
}

// Rule gives a state to text that matches all of some patterns and none of others.
type Rule struct {
	Name  string           `toml:"name"`
	State session.StateSet `toml:"state"`
	All   []*Pattern       `toml:"all"`
	None  []*Pattern       `toml:"none"`
	// Lines is how many of the screen's last lines are searched, not counting blank ones.
	Lines int `toml:"lines"`
	// MayBeMenu is set if the CLI draws the menus that the person opens just as it does this dialog.
	MayBeMenu bool `toml:"may_be_menu"`
	// Retrying is set if the text shows that the CLI is trying a failed request again.
	Retrying bool `toml:"retrying"`
	// Reason is why the session is blocked, for a dialog that the CLI opens only for one kind of failure.
	Reason session.Reason `toml:"reason"`
}

const defaultLines = 15

// With returns s with the sections that other has in place of its own.
func (s *Set) With(other *Set) *Set {
	merged := *s
	if other.Process.Names != nil || other.Process.Paths != nil {
		merged.Process = other.Process
		merged.Process.Env = s.Process.Env // the provider's code needs them
	} else if other.Process.Except != nil {
		merged.Process.Except = other.Process.Except
	}
	if other.Label != other.Name { // which is only the default
		merged.Label = other.Label
	}
	merged.Tested = cmp.Or(other.Tested, s.Tested)
	merged.Home = cmp.Or(other.Home, s.Home)
	merged.Expect = cmp.Or(other.Expect, s.Expect)
	if other.Screen != nil {
		merged.Screen = other.Screen
	}
	if other.Title != nil {
		merged.Title = other.Title
	}
	if other.Menu != nil {
		merged.Menu = other.Menu
	}
	return &merged
}

// Inherit returns s with an ancestor's rules for the screen, wherever it has none of its own.
// Those by which keys are sent pass only to a CLI that was tested.
func (s *Set) Inherit(ancestor *Set) *Set {
	heir := *s
	if s.Screen == nil {
		heir.Screen = ancestor.Screen
	}
	if s.Menu == nil {
		heir.Menu = ancestor.Menu
	}
	if s.Tested == "" {
		return &heir
	}
	heir.Prompt = cmp.Or(s.Prompt, ancestor.Prompt)
	if s.Answer == nil {
		heir.Answer = ancestor.Answer
	}
	return &heir
}

// Parse reads a rule file.
func Parse(file string, data []byte) (*Set, error) {
	s := new(Set)
	if err := tomldoc.Decode(file, data, s); err != nil {
		return nil, err
	}
	if err := s.complete(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return s, nil
}

// MustParse reads a rule file that is built in. Every start reads them all, so it leaves
// the search for typing mistakes to a test, which gives each file to [Parse].
func MustParse(data []byte) *Set {
	s := new(Set)
	if err := toml.Unmarshal(data, s); err != nil {
		panic(err)
	}
	if err := s.complete(); err != nil {
		panic(err)
	}
	return s
}

// complete checks a set that was just decoded, and fills in its defaults.
func (s *Set) complete() error {
	if !session.ValidName(s.Name) {
		return fmt.Errorf("name %q must be a short lower-case word, such as \"robo\"", s.Name)
	}
	s.Label = cmp.Or(s.Label, s.Name)
	return errors.Join(
		complete("screen", s.Screen), complete("title", s.Title), complete("menu", s.Menu),
		s.Prompt.check(), checkAnswers(s.Answer), s.Launch.check(),
	)
}

// complete checks rules and fills in their defaults.
func complete(kind string, rules []Rule) error {
	for i := range rules {
		r := &rules[i]
		r.Name = cmp.Or(r.Name, fmt.Sprint(i+1))
		r.Lines = cmp.Or(r.Lines, defaultLines)
		switch {
		case kind == "menu" && r.State != 0:
			return fmt.Errorf("menu rule %s takes no state", r.Name)
		case kind != "menu" && r.State == 0:
			return fmt.Errorf("%s rule %s has no state", kind, r.Name)
		case len(r.All) == 0:
			return fmt.Errorf("%s rule %s has no pattern in all", kind, r.Name)
		case r.Lines < 0:
			return fmt.Errorf("%s rule %s: lines must be positive", kind, r.Name)
		}
		if err := r.checkFailure(); err != nil {
			return fmt.Errorf("%s rule %s: %w", kind, r.Name, err)
		}
	}
	return nil
}

func (r *Rule) checkFailure() error {
	switch {
	case r.Retrying && r.State != session.SetOf(session.Running):
		return errors.New(`retrying needs state = "running"`)
	case r.Reason == "":
		return nil
	case r.Reason.Label() == "":
		return fmt.Errorf("%q is not a reason; use limit, auth, overloaded, network, context or crashed", r.Reason)
	case !r.State.Within(session.Blocked | session.SetOf(session.Error)):
		return errors.New("a reason needs the state error, needs_input or needs_approval")
	}
	return nil
}
