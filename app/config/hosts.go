package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Host is a [[hosts]] table: another machine whose agents are listed with ours.
type Host struct {
	Name    string `toml:"name" json:"name"`
	SSH     string `toml:"ssh" json:"ssh,omitempty"`
	WSL     string `toml:"wsl" json:"wsl,omitempty"`
	Command string `toml:"command" json:"command,omitempty"`
	Timeout string `toml:"timeout" json:"-"`
}

// The bounds of a host's timeout.
const (
	minTimeout = time.Second
	MaxTimeout = 5 * time.Minute
)

var (
	hostName = lazy.Regexp(`^[A-Za-z0-9][\w.-]{0,31}$`)
	// destination has nothing that ssh takes for an option, or that a ProxyCommand's shell would obey.
	destination = lazy.Regexp(`^(ssh://)?([\pL\w][\pL\w.+\\-]*@)*[\pL\w\[:][\pL\w.:%\[\]+-]*$`)
	withPort    = lazy.Regexp(`^[^:]+:\d+$`)
	distroName  = lazy.Regexp(`^\w[\w.-]*$`)
)

// Program is what the host's shell is given to start AgentDeck.
func (h Host) Program() string { return cmp.Or(strings.TrimSpace(h.Command), "agentdeck") }

// SilenceLimit is how long the host may be silent before it is offline.
func (h Host) SilenceLimit() time.Duration { return duration(cmp.Or(h.Timeout, "30s")) }

func (c Config) checkHosts() (key string, err error) {
	for i, h := range c.Hosts {
		switch {
		case !hostName().MatchString(h.Name) || strings.EqualFold(h.Name, session.Local):
			return "hosts", message.New("config_bad_host_name",
				`{host:q} cannot be a host's name; use a short word such as "build", other than "local"`, h.Name)
		case slices.ContainsFunc(c.Hosts[:i], func(other Host) bool { return other.Name == h.Name }):
			return "hosts", message.New("config_host_twice", "two hosts are named {host:q}", h.Name)
		}
		if err := h.check(); err != nil {
			return "hosts." + h.Name, err
		}
	}
	return "", nil
}

func (h Host) check() error {
	switch {
	case (h.SSH == "") == (h.WSL == ""):
		return message.New("config_host_ssh_or_wsl", "set either ssh or wsl for this host")
	case h.SSH != "" && !destination().MatchString(h.SSH):
		return message.New("config_bad_ssh", "ssh is not a destination, such as user@host; it takes no password, and options belong in ~/.ssh/config")
	case withPort().MatchString(h.SSH):
		return message.New("config_ssh_has_port", "ssh: {destination:q} has a port, which ssh takes only in a URL; use ssh://{destination}", h.SSH)
	case h.WSL != "" && !distroName().MatchString(h.WSL):
		return message.New("config_bad_wsl", "wsl: {name:q} is not the name of a distribution; wsl --list shows them", h.WSL)
	case h.Program()[0] == '-' || strings.ContainsFunc(h.Command, unicode.IsControl):
		return message.New("config_bad_host_command", `command must be one line that starts with a program, as in "~/.local/bin/agentdeck"`)
	case h.SilenceLimit() < minTimeout || h.SilenceLimit() > MaxTimeout:
		return message.New("config_bad_host_timeout", `timeout: {value:q} is not a length of time from "1s" to "5m"`, h.Timeout)
	}
	return nil
}

// guardHosts guards each host by its name, so that removing one is instant.
func guardHosts(r *review, hosts *[]Host) {
	named := map[string]Host{}
	for _, h := range *hosts {
		named[h.Name] = h
	}
	guardEach("hosts.", &named, func(key string, h *Host) {
		timeout := h.Timeout
		guardSecret(r, key, h, hideHost)
		h.Timeout = timeout
	})
	*hosts = slices.SortedFunc(maps.Values(named), func(a, b Host) int { return cmp.Compare(a.Name, b.Name) })
}
