package providers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// Catalog is the known CLIs: those built in, and those in the user's rule files. It never changes.
type Catalog struct {
	clis []*cli
	// shipped is the built-in CLIs, as they are before any rule file.
	shipped []*cli
	// Prompts, Answers and Launches are those rules in the user's files, by the CLI's name.
	// They widen what may happen, so a copy of the catalog may hold fewer.
	Prompts  map[string]*PromptRule
	Answers  map[string][]AnswerRule
	Launches map[string]*LaunchRule
}

// PromptRule says how to type into a CLI. It can be kept as JSON.
type PromptRule = rules.Prompt

// AnswerRule says how to read a CLI's dialogs. It can be kept as JSON.
type AnswerRule = rules.Answer

// LaunchRule says how to start a CLI. It can be kept as JSON.
type LaunchRule = rules.Launch

// ModeRule is the part of a [LaunchRule] that puts a CLI in one mode.
type ModeRule = rules.Mode

// ValidName reports whether name can be a CLI's, or a profile's.
func ValidName(name string) bool { return rules.ValidName(name) }

// cli is a provider with the rules in force for it.
type cli struct {
	*rules.Set
	provider provider.Provider
}

// Builtin returns the catalog of a user who has no rule files.
func Builtin() *Catalog {
	c := &Catalog{Prompts: map[string]*PromptRule{}, Answers: map[string][]AnswerRule{}, Launches: map[string]*LaunchRule{}}
	for _, p := range builtin() {
		c.clis = append(c.clis, &cli{p.Rules(), p})
	}
	c.shipped = slices.Clone(c.clis)
	return c
}

// NewCatalog reads the rule files in dir, which need not exist. A file adds a
// CLI, or replaces the sections that it has of a built-in one's rules. The
// catalog is usable even with an error, which names each file that was left out.
func NewCatalog(dir string) (*Catalog, error) {
	c := Builtin()
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return c, nil
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".toml") && !strings.HasPrefix(name, ".") {
			err = errors.Join(err, c.load(filepath.Join(dir, name)))
		}
	}
	return c, err
}

func (c *Catalog) load(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	set, err := rules.Parse(path, data)
	if err != nil {
		return err
	}
	if set.Prompt != nil {
		c.Prompts[set.Name], set.Prompt = set.Prompt, nil
	}
	if len(set.Answer) > 0 {
		c.Answers[set.Name], set.Answer = set.Answer, nil
	}
	if set.Launch != nil {
		if set.Launch.Safe.Ignorable() || len(set.Launch.Major) > 0 {
			set.Launch.Tested = set.Tested
		}
		c.Launches[set.Name], set.Launch = set.Launch, nil
	}
	if i := c.index(set.Name); i >= 0 {
		c.clis[i] = &cli{c.clis[i].With(set), c.clis[i].provider}
	} else {
		c.clis = append(c.clis, rulesOnly(set))
	}
	return nil
}

func (c *Catalog) index(name string) int {
	return slices.IndexFunc(c.clis, func(k *cli) bool { return k.Name == name })
}

// named returns the CLI of that name. One that is not known has no rules.
func (c *Catalog) named(name string) *cli {
	if i := c.index(name); i >= 0 {
		return c.clis[i]
	}
	return rulesOnly(&rules.Set{Name: name, Label: name})
}

// prompt returns the prompt rule in force for a CLI, or nil.
func (c *Catalog) prompt(name string) *PromptRule {
	return cmp.Or(c.Prompts[name], c.named(name).Prompt)
}

// answers returns the answer rules in force for a CLI.
func (c *Catalog) answers(name string) []AnswerRule {
	if own := c.Answers[name]; own != nil {
		return own
	}
	return c.named(name).Answer
}

// Names lists the known CLIs.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.clis))
	for i, k := range c.clis {
		names[i] = k.Name
	}
	return names
}

// Check returns an error unless the CLI is known.
func (c *Catalog) Check(name string) error {
	if c.index(name) < 0 {
		return fmt.Errorf("unknown provider %q; use one of %s", name, strings.Join(c.Names(), ", "))
	}
	return nil
}

// styles matches what capture-pane -e adds.
var styles = lazy.Regexp(`\x1b\[[\d;:]*m`)

// ReadScreen returns the verdict of a CLI's screen rules alone on a capture.
func (c *Catalog) ReadScreen(name, capture string) (session.Verdict, error) {
	claim := c.named(name).ReadScreen(styles().ReplaceAllString(capture, ""))
	var e session.Evidence
	e.Put(claim)
	v, _ := e.Resolve(time.Now())
	v.Reason = "no screen rule matches"
	if claim.States != 0 {
		v.Reason = fmt.Sprintf("screen %s matches, and claims %s", claim.Why, claim.States)
	}
	return v, c.Check(name)
}

func rulesOnly(set *rules.Set) *cli { return &cli{set, ruled{set}} }

// ruled is the provider of a CLI that has only rules.
type ruled struct{ set *rules.Set }

func (r ruled) Rules() *rules.Set { return r.set }

func (ruled) Watch(ctx context.Context, _ provider.Agent, _ func(session.Update)) error {
	<-ctx.Done()
	return nil
}
