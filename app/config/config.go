// Package config reads the optional config file. example.toml describes each key, and docs/config.md is generated from it.
package config

import (
	"time"

	"agentdeck/core/prefs"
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
