package installed

import (
	"context"
	"sync"

	"agentdeck/providers/catalog"
)

// Provider is a known CLI: whether this machine has it, and how far AgentDeck's support for it is proved.
type Provider struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// BuiltIn is false for a CLI that only the user's rule file knows.
	BuiltIn   bool   `json:"built_in"`
	Installed bool   `json:"installed"`
	Path      string `json:"path,omitempty"`
	Version   string `json:"version,omitempty"`
	// Proved is set if the conformance suite has run the real program, and ProvedOn is then its version.
	Proved   bool   `json:"proved"`
	ProvedOn string `json:"proved_on,omitempty"`
}

// Providers lists the catalog's CLIs, in its order. It asks those that are installed
// for their versions, all at once, which can take seconds.
func Providers(ctx context.Context, c *catalog.Catalog) []Provider {
	all := make([]Provider, len(c.All()))
	var asking sync.WaitGroup
	for i, cli := range c.All() {
		asking.Go(func() { all[i] = describe(ctx, c, cli) })
	}
	asking.Wait()
	return all
}

func describe(ctx context.Context, c *catalog.Catalog, cli *catalog.CLI) Provider {
	program := CLI(ctx, c, cli.Name)
	p := Provider{Name: cli.Name, Label: cli.Label, Installed: program.Path != "", Path: program.Path, Version: program.Version}
	shipped := c.Shipped(cli.Name) // a version in the user's own file is no proof of ours
	if shipped != nil {
		p.BuiltIn = true
		p.Proved = shipped.Tested != ""
		p.ProvedOn = shipped.Tested
	}
	return p
}
