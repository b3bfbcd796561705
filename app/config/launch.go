package config

import (
	"maps"
	"slices"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Profile is a [profiles.NAME] table: another way to start a CLI.
type Profile struct {
	Provider string            `toml:"provider" json:"provider"`
	Command  []string          `toml:"command" json:"command,omitempty"`
	Env      map[string]string `toml:"env" json:"env,omitempty"`
	Home     Path              `toml:"home" json:"home,omitzero"`
}

var (
	variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)
	// commandLine is what no program is called: a variable, an address, or words with an option among them.
	commandLine = lazy.Regexp(`^\w+=|\s--?[A-Za-z]|\S://`)
)

// guardProfile turns off a profile whose variables differ from their approval, so that a key that was replaced is never used.
func guardProfile(r *review, key string, p *Profile) {
	wanted := p.Env
	guardSecret(r, key, p, hideProfile)
	if !maps.Equal(p.Env, wanted) {
		*p = Profile{}
	}
}

// checkLaunch returns the first key of a provider or profile that makes no sense, and why.
func (c Config) checkLaunch(checkProvider func(string) error) (key string, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Providers)) {
		if err := checkProvider(name); err != nil {
			return "providers." + name, err
		}
		if err := checkCommand(c.Providers[name].Command); err != nil {
			return "providers." + name, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Profiles)) {
		if err := c.Profiles[name].check(name, checkProvider); err != nil {
			return "profiles." + name, err
		}
	}
	return "", nil
}

func (p Profile) check(name string, checkProvider func(string) error) error {
	switch {
	case !session.ValidName(name):
		return message.New("config_bad_profile_name", `the name must be a short lower-case word, such as "work-proxy"`)
	case checkProvider(name) == nil:
		return message.New("config_profile_is_provider", "a provider has that name; choose another, or set providers.{name}.command", name)
	case p.Provider == "":
		return message.New("config_profile_needs_provider", "provider must name the CLI that it starts")
	}
	for variable := range p.Env {
		if !variableName().MatchString(variable) {
			return message.New("config_bad_variable",
				"env: {name:q} cannot be the name of a variable", hideAfter(variable, firstWord().FindString(variable)))
		}
	}
	if err := checkProvider(p.Provider); err != nil {
		return err
	}
	return checkCommand(p.Command)
}

// checkCommand refuses a command that is not a program and its arguments. Nil means that there is none.
func checkCommand(words []string) error {
	if words == nil {
		return nil
	}
	if len(words) == 0 || strings.TrimSpace(words[0]) == "" {
		return message.New("config_command_needs_program", `command must start with a program, as in ["my-wrapper", "--flag"]`)
	}
	if commandLine().MatchString(words[0]) { // the error from running it would repeat it, secrets and all
		return message.New("config_command_in_one_word", `command must have each word in quotes of its own, as in ["my-wrapper", "--flag"]`)
	}
	return nil
}
