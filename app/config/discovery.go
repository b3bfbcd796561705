package config

import (
	"cmp"
	"os"

	"agentdeck/providers/catalog"
	"agentdeck/providers/discover"
)

// TmuxDir holds tmux's own folder of sockets.
func TmuxDir() string { return cmp.Or(os.Getenv("TMUX_TMPDIR"), "/tmp") }

// Discovery says where the settings, and tmux's own variable, have agents looked for.
func (c Config) Discovery(catalog *catalog.Catalog, home string) discover.Options {
	o := discover.Options{
		Catalog: catalog, Home: home, Homes: map[string][]string{},
		TmuxDir: TmuxDir(), Sockets: pathNames(c.Tmux.Sockets),
	}
	for name, p := range c.Providers {
		o.Homes[name] = pathNames(p.Homes)
	}
	for _, p := range c.Profiles {
		if p.Home.Name != "" {
			o.Homes[p.Provider] = append(o.Homes[p.Provider], p.Home.Name)
		}
	}
	return o
}
