package config

import (
	"errors"
	"os"
	"path/filepath"

	"agentdeck/app/paths"
	"agentdeck/core/message"
	"agentdeck/core/tomldoc"
	"agentdeck/providers/catalog"
)

// File is a config file.
type File struct {
	Path string
	// Optional is set if a missing file means the defaults.
	Optional bool
}

// UsualFile returns the config file that is read unless the person names another.
func UsualFile(p paths.Paths) File { return File{Path: p.ConfigFile(), Optional: true} }

// Locate returns AgentDeck's folders, and the config file with the given name, or with none, the usual one.
func Locate(name string) (paths.Paths, File, error) {
	p, err := paths.Find()
	if err != nil {
		return p, File{}, err
	}
	if name == "" {
		return p, UsualFile(p), nil
	}
	path, err := filepath.Abs(name)
	return p, File{Path: path}, err
}

// Flags returns the arguments that give another AgentDeck process this file.
func (f File) Flags() []string {
	if f.Optional {
		return nil
	}
	return []string{"--config", f.Path}
}

// Load reads the file. checkProvider refuses the name of a CLI that is not known.
func (f File) Load(checkProvider func(string) error) (Config, error) {
	c := Default()
	data, err := os.ReadFile(f.Path)
	if f.Optional && errors.Is(err, os.ErrNotExist) {
		return c, nil
	}
	if err != nil {
		return c, message.New("config_unreadable", "cannot read the config: {cause}", err)
	}
	if err := tomldoc.Decode(f.Path, data, &c); err != nil {
		return Default(), err
	}
	if key, err := c.check(checkProvider); err != nil {
		return Default(), tomldoc.Blame(f.Path, data, key, err)
	}
	expandProgram(c.Focus.Command)
	expandProgram(c.Fan.Setup)
	for _, target := range c.Push {
		expandProgram(target.Command)
	}
	return c, nil
}

// expandProgram lets a command's program start with ~, as a path may.
func expandProgram(command []string) {
	if len(command) == 0 {
		return
	}
	if program, err := parsePath(command[0]); err == nil {
		command[0] = program
	}
}

// Settings reads the file, and the rule files in rulesDir. With an error, it has the defaults in the file's place.
func (f File) Settings(rulesDir string) (s Settings, err error) {
	s.Catalog, s.RulesErr = catalog.Load(rulesDir)
	s.Config, err = f.Load(s.Catalog.Check)
	return s, err
}

// ID is what the file's approvals are kept under. It outlasts a move of the home folder.
// Links are not followed, since a dotfile manager may point one elsewhere at each edit.
func (f File) ID() string {
	home, _ := os.UserHomeDir() // with none, no path is inside it
	inside, err := filepath.Rel(home, f.Path)
	if err != nil || !filepath.IsLocal(inside) {
		return f.Path
	}
	return "~/" + filepath.ToSlash(inside)
}
