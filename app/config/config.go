// Package config reads the optional config file. docs/config.md describes each key.
package config

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/core/tomldoc"
	"agentdeck/providers/catalog"
)

// Config is the user's settings, over the defaults. Each key is also in
// example.toml, and one that widens what may happen, in [Settings.guard].
type Config struct {
	AllowAuto  bool                `toml:"allow_auto"`
	Workspaces []Path              `toml:"workspaces"`
	Deck       Deck                `toml:"deck"`
	Desktop    prefs.Prefs         `toml:"desktop"`
	Focus      Focus               `toml:"focus"`
	Inbox      Inbox               `toml:"inbox"`
	Tmux       Tmux                `toml:"tmux"`
	Bridge     Bridge              `toml:"bridge"`
	Device     Device              `toml:"device"`
	Providers  map[string]Provider `toml:"providers"`
	Profiles   map[string]Profile  `toml:"profiles"`
	Grants     Grants              `toml:"grants"`
	Delegate   Delegate            `toml:"delegate"`
	Fan        Fan                 `toml:"fan"`
	History    History             `toml:"history"`
	Hosts      []Host              `toml:"hosts"`
	Push       map[string]Push     `toml:"push"`
}

// Deck is the [deck] table.
type Deck struct {
	Motion bool `toml:"motion"`
	// Continue is what Continue sends.
	Continue Prompt `toml:"continue"`
}

// Focus is the [focus] table.
type Focus struct {
	// Command is a program and its arguments, which raise a terminal's window.
	Command []string `toml:"command"`
}

// Inbox is the [inbox] table.
type Inbox struct {
	// Answers lets a CLI's dialog be answered from its screen in the inbox.
	Answers bool `toml:"answers"`
	// Hold names the providers whose requests for approval are answered in the inbox, with no key typed.
	Hold []string `toml:"hold"`
	// Remote lets a machine that has this one as a host see its screens and questions, and answer them.
	Remote bool `toml:"remote"`
}

// Tmux is the [tmux] table.
type Tmux struct {
	Sockets []Path `toml:"sockets"`
	// ShowState puts each state's shape in a user option of its pane and window.
	ShowState bool `toml:"show_state"`
}

// Bridge is the [bridge] table.
type Bridge struct {
	Enabled bool `toml:"enabled"`
	Port    Port `toml:"port"`
}

// Provider is a [providers.NAME] table.
type Provider struct {
	Homes   []Path   `toml:"homes"`
	Command []string `toml:"command"`
}

// Default returns the settings of a user who has no config file.
func Default() Config {
	return Config{
		Deck:     Deck{Motion: true, Continue: Prompt{Text: "continue"}},
		Desktop:  prefs.Default(),
		Bridge:   Bridge{Enabled: true, Port: Port{Number: 8765}},
		Device:   defaultDevice(),
		Delegate: defaultDelegate(),
		History:  defaultHistory(),
	}
}

// Fallback returns the settings for a config that cannot be read. That file may have tightened any
// default, so nothing can press the buttons from outside, one task runs at a time, and no task's output expires.
func Fallback() Config {
	c := Default()
	c.Bridge.Enabled = false
	c.Device.Port.Off = true
	c.Delegate.MaxTasks = 1
	c.Delegate.Keep.Duration = 100 * 365 * 24 * time.Hour
	return c
}

// File is a config file.
type File struct {
	Path string
	// Optional is set if a missing file means the defaults.
	Optional bool
}

// FindFile returns the file that the person has named, or with no name, the usual one.
func FindFile(p paths.Paths, name string) (File, error) {
	if name == "" {
		return File{Path: p.ConfigFile(), Optional: true}, nil
	}
	path, err := filepath.Abs(name)
	return File{Path: path}, err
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

// check returns the first key that makes no sense, and why.
func (c Config) check(checkProvider func(string) error) (key string, err error) {
	if key, err := c.Desktop.Check(); err != nil {
		return "desktop." + key, err
	}
	if len(c.Focus.Command) > 0 {
		if err := checkCommand(c.Focus.Command); err != nil {
			return "focus.command", err
		}
	}
	for _, check := range []func(func(string) error) (string, error){c.checkLaunch, c.checkGrants, c.checkDelegate, c.Inbox.check} {
		if key, err := check(checkProvider); err != nil {
			return key, err
		}
	}
	for _, check := range []func() (string, error){c.Device.check, c.Fan.check, c.checkHosts, c.checkPush} {
		if key, err := check(); err != nil {
			return key, err
		}
	}
	return "", nil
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

// Path is an absolute path. In the file it may start with ~.
type Path struct{ Name string }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) error {
	name, err := parsePath(string(text))
	if err != nil {
		return err
	}
	p.Name = name
	return nil
}

// parsePath expands a leading ~, and refuses a relative path.
func parsePath(text string) (string, error) {
	name := text
	if name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		name = home + name[1:]
	}
	if !filepath.IsAbs(name) {
		return "", message.New("config_path_not_absolute", "{path:q} is not an absolute path; start it with / or ~/", text)
	}
	return filepath.Clean(name), nil
}

// AbsPath makes a folder that the person has typed absolute. It also takes
// a ~ that the shell left alone, as in --dir=~/src. An empty one stays empty.
func AbsPath(dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	if path, err := parsePath(dir); err == nil {
		return path, nil
	}
	return filepath.Abs(dir)
}

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) { return []byte(p.Name), nil }

func names(paths []Path) []string {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = p.Name
	}
	return names
}

// Port is a TCP port, or 0 for any free one.
type Port struct{ Number uint16 }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Port) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 0, 16)
	if err != nil {
		return message.New("config_bad_port", "{port} is not a port; use a number from 0 to 65535", text)
	}
	p.Number = uint16(n)
	return nil
}

// Prompt is text that is fit to send to an agent.
type Prompt struct{ Text string }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Prompt) UnmarshalText(text []byte) (err error) {
	p.Text, err = session.CleanPrompt(string(text))
	return err
}
