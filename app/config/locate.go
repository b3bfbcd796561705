package config

import (
	"path/filepath"

	"agentdeck/app/paths"
)

// Locate returns AgentDeck's folders, and the config file with the given name, or with none, the usual one.
func Locate(name string) (paths.Paths, File, error) {
	p, err := paths.Find()
	if err != nil {
		return p, File{}, err
	}
	if name == "" {
		return p, File{Path: p.ConfigFile(), Optional: true}, nil
	}
	path, err := filepath.Abs(name)
	return p, File{Path: path}, err
}
