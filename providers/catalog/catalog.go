// Package catalog holds the known CLIs, each with the rules in force for it, and tells which of them a process runs.
package catalog

import (
	"github.com/charmbracelet/x/ansi"

	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/builtin"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// Catalog is the known CLIs: those built in, and those in the user's rule files. It never changes.
type Catalog struct {
	clis []*CLI
	// shipped is the built-in CLIs, as they are before any rule file.
	shipped []*CLI
	// Prompts, Answers and Launches are those rules in the user's files, by the CLI's name.
	// They widen what may happen, so a copy of the catalog may hold fewer.
	Prompts  map[string]*rules.Prompt
	Answers  map[string][]rules.Answer
	Launches map[string]*rules.Launch
}

// CLI is a provider with the rules in force for it.
type CLI struct {
	*rules.Set
	Provider provider.Provider
}

// Builtin returns the catalog of a user who has no rule files.
func Builtin() *Catalog {
	c := &Catalog{Prompts: map[string]*rules.Prompt{}, Answers: map[string][]rules.Answer{}, Launches: map[string]*rules.Launch{}}
	for _, p := range builtin.All() {
		c.clis = append(c.clis, &CLI{Set: p.Rules(), Provider: p})
	}
	for _, set := range builtin.RuleFiles() {
		c.clis = append(c.clis, rulesOnly(set))
	}
	c.shipped = slices.Clone(c.clis)
	return c
}

// Load reads the rule files in dir, which need not exist. A file adds a
// CLI, or replaces the sections that it has of a built-in one's rules. The
// catalog is usable even with an error, which names each file that was left out.
func Load(dir string) (*Catalog, error) {
	c := Builtin()
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return c, nil
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.EqualFold(filepath.Ext(name), ".toml") && !strings.HasPrefix(name, ".") {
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
		c.Prompts[set.Name] = set.Prompt
		set.Prompt = nil
	}
	if len(set.Answer) > 0 {
		c.Answers[set.Name] = set.Answer
		set.Answer = nil
	}
	if set.Launch != nil {
		if set.Launch.Safe.Ignorable() || len(set.Launch.Major) > 0 {
			set.Launch.Tested = set.Tested
		}
		c.Launches[set.Name] = set.Launch
		set.Launch = nil
	}
	i := c.index(set.Name)
	if i >= 0 {
		c.clis[i] = &CLI{Set: c.clis[i].With(set), Provider: c.clis[i].Provider}
	} else {
		c.clis = append(c.clis, rulesOnly(set))
	}
	return nil
}

func (c *Catalog) index(name string) int {
	return slices.IndexFunc(c.clis, func(cli *CLI) bool { return cli.Name == name })
}

// Named returns the CLI of that name. One that is not known has no rules.
func (c *Catalog) Named(name string) *CLI {
	i := c.index(name)
	if i >= 0 {
		return c.clis[i]
	}
	return rulesOnly(&rules.Set{Name: name, Label: name})
}

// PromptRule returns the prompt rule in force for a CLI, or nil.
func (c *Catalog) PromptRule(name string) *rules.Prompt {
	return cmp.Or(c.Prompts[name], c.Named(name).Prompt)
}

// AnswerRules returns the answer rules in force for a CLI.
func (c *Catalog) AnswerRules(name string) []rules.Answer {
	own := c.Answers[name]
	if own != nil {
		return own
	}
	return c.Named(name).Answer
}

// Names lists the known CLIs.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.clis))
	for i, cli := range c.clis {
		names[i] = cli.Name
	}
	return names
}

// Check returns an error unless the CLI is known.
func (c *Catalog) Check(name string) error {
	if c.index(name) < 0 {
		return message.New("unknown_provider", "unknown provider {provider:q}; use one of {known}", name, strings.Join(c.Names(), ", "))
	}
	return nil
}

// ReadScreen returns the verdict of a CLI's screen rules alone on a capture.
func (c *Catalog) ReadScreen(name, capture string) (session.Verdict, error) {
	claim := c.Named(name).ReadScreen(ansi.Strip(capture))
	var e session.Evidence
	e.Put(claim)
	v, _ := e.Resolve(time.Now())
	v.Reason = "no screen rule matches"
	if claim.States != 0 {
		v.Reason = fmt.Sprintf("screen %s matches, and claims %s", claim.Why, claim.States)
	}
	return v, c.Check(name)
}

func rulesOnly(set *rules.Set) *CLI { return &CLI{Set: set, Provider: ruleProvider{set: set}} }

// ruleProvider is the provider of a CLI that has only rules.
type ruleProvider struct{ set *rules.Set }

func (r ruleProvider) Rules() *rules.Set { return r.set }

func (ruleProvider) Watch(ctx context.Context, _ provider.Agent, _ func(session.Update)) error {
	<-ctx.Done()
	return nil
}

// UsualHomes returns a CLI's default folder, and the one that our own variables name, which may be the same.
func (c *Catalog) UsualHomes(name, userHome string) (usual, named string) {
	h := c.Named(name).Home
	return h.Resolve(nil, "", userHome), h.Resolve(map[string]string{h.Env: os.Getenv(h.Env)}, userHome, userHome)
}

// All returns the CLIs.
func (c *Catalog) All() []*CLI { return c.clis }

// Shipped returns a built-in CLI as it is before any rule file, or nil if the name is not that of one.
func (c *Catalog) Shipped(name string) *CLI {
	i := slices.IndexFunc(c.shipped, func(cli *CLI) bool { return cli.Name == name })
	if i < 0 {
		return nil
	}
	return c.shipped[i]
}

// WithShipped returns a catalog that also has the built-in CLIs as they are before any rule file, which could hide one.
func (c *Catalog) WithShipped() *Catalog { return &Catalog{clis: slices.Concat(c.clis, c.shipped)} }

// RulesOnly reports whether the CLI has no package of its own.
func (cli *CLI) RulesOnly() bool {
	_, ok := cli.Provider.(ruleProvider)
	return ok
}
