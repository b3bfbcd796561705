package opencode

import (
	"bytes"
	"cmp"
	_ "embed" // for the plugins
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
)

var (
	// script runs in the server of version 1.
	//go:embed plugin.ts
	script []byte
	// script2 runs in each terminal of version 2, since its service does not know them.
	//go:embed tui.ts
	script2 []byte
	//go:embed approval.ts
	approvals []byte
)

// bundle returns a plugin as one file. It holds approvals through the hook program, if that is given.
func bundle(script []byte, hook string) []byte {
	return plugin.Bundle(script, plugin.HoldModule(hook), approvals)
}

// Integration implements [provider.Integrator]. All of a user's homes share one folder of plugins.
// Neither version loads the other's, so that of version 1 is kept beside that of 2 only if it is there already.
func (c *cli) Integration(site provider.Site) provider.Integration {
	config := c.brand.configFolder(site)
	one := c.integration1(site)
	one.Then = message.Phrase("Restart OpenCode.")
	two := one
	two.Path = filepath.Join(config, "plugins", "agentdeck", "tui.ts")
	two.Content = bundle(script2, site.HoldProgram)
	hasTwo := slices.ContainsFunc(filepath.SplitList(site.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, "opencode2"))
		return err == nil
	})
	if !hasTwo && !exists(filepath.Join(config, "service.json")) && !exists(two.Path) {
		return one
	}
	if exists(one.Path) {
		two.Also = []provider.Integration{one}
	}
	return two
}

// integration1 returns the plugin of version 1, under the CLI's own names.
func (c *cli) integration1(site provider.Site) provider.Integration {
	const names = `{ name: %q, label: %q }`
	branded := bytes.Replace(script, fmt.Appendf(nil, names, ownBrand.Name, "OpenCode"), fmt.Appendf(nil, names, c.brand.Name, c.rules.Label), 1)
	return provider.Integration{
		Adds:    message.Phrase("exact approvals and control with no keystrokes"),
		Then:    message.Phrase("Restart the CLI."),
		Path:    filepath.Join(c.brand.configFolder(site), "plugins", "agentdeck.ts"),
		Content: bundle(branded, site.HoldProgram),
		Holds:   true,
	}
}

func (b Brand) configFolder(site provider.Site) string {
	return filepath.Join(cmp.Or(site.Getenv("XDG_CONFIG_HOME"), filepath.Join(site.UserHome, ".config")), b.Name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
