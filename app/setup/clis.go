package setup

import (
	"context"
	"slices"
	"sync"

	"agentdeck/core/message"
	"agentdeck/providers/catalog"
	"agentdeck/providers/installed"
)

// CLI is one that is installed.
type CLI struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Path    string `json:"path"`
	Version string `json:"version,omitempty"`
	// InTerminal is what it gives as it is in a plain terminal. InTmux is what it gives in tmux, or under agentdeck run.
	InTerminal string `json:"in_terminal"`
	InTmux     string `json:"in_tmux"`
}

// findCLIs asks all at once, since each can take seconds to say its version.
func findCLIs(ctx context.Context, c *catalog.Catalog) []CLI {
	clis := make([]CLI, len(c.All()))
	var asking sync.WaitGroup
	for i, known := range c.All() {
		asking.Go(func() {
			program := installed.CLI(ctx, c, known.Name)
			clis[i] = CLI{
				Name: known.Name, Label: known.Label, Path: program.Path, Version: program.Version,
				InTerminal: givesInTerminal(known), InTmux: givesInTmux(c, known),
			}
		})
	}
	asking.Wait()
	return slices.DeleteFunc(clis, func(cli CLI) bool { return cli.Path == "" })
}

// Gives says what a known CLI gives as it is: in a plain terminal, and in tmux or under agentdeck run.
func Gives(c *catalog.Catalog, name string) (inTerminal, inTmux string) {
	return givesInTerminal(c.Named(name)), givesInTmux(c, c.Named(name))
}

func givesInTerminal(cli *catalog.CLI) string {
	switch {
	case cli.RulesOnly():
		return message.Phrase("that it is open, and what it reports itself")
	case cli.Expect.Report != "":
		return message.Phrase("its state, its usage and every approval")
	}
	if cli.Screen == nil { // nor is anything else known of its dialogs
		return message.Phrase("what its own files tell of its state")
	}
	return message.Phrase("its state, its usage and most approvals")
}

func givesInTmux(c *catalog.Catalog, cli *catalog.CLI) string {
	controls := c.PromptRule(cli.Name) != nil
	switch {
	case cli.RulesOnly() && controls:
		return message.Phrase("its state, as read from its screen; Stop and Continue work")
	case cli.RulesOnly():
		return message.Phrase("its state, as read from its screen")
	case controls:
		return message.Phrase("its state, its usage and every approval; Stop and Continue work")
	}
	return message.Phrase("its state, its usage and every approval")
}
