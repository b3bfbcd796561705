package config

import (
	"maps"
	"slices"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Grants is the [grants] table: by provider or profile, what its agents may do besides the default.
type Grants map[string][]string

// EveryAgent is the key of [Grants] that all agents hold.
const EveryAgent = "default"

// Granted implements [caller.Granted].
func (c Config) Granted(provider, profile string) session.Grants {
	names := slices.Concat(c.Grants[EveryAgent], c.Grants[provider])
	if p, known := c.Profiles[profile]; known && p.Provider == provider {
		names = append(names, c.Grants[profile]...)
	}
	g, _ := session.ParseGrants(names) // they were checked on loading
	return g
}

func (c Config) checkGrants(checkProvider func(string) error) (key string, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Grants)) {
		_, isProfile := c.Profiles[name]
		_, err := session.ParseGrants(c.Grants[name])
		switch {
		case name == EveryAgent && isProfile:
			err = message.New("config_profile_shadows_default",
				"this key sets the grants of every agent, but a profile has the same name; rename the profile")
		case name != EveryAgent && !isProfile && checkProvider(name) != nil:
			err = message.New("config_unknown_grantee", "{cause}, a profile, or {default}", checkProvider(name), EveryAgent)
		}
		if err != nil {
			return "grants." + name, err
		}
	}
	return "", nil
}

// guardGrants guards each grant by itself, implied ones too, so that one edit can take one away at once and ask for another.
func guardGrants(r *review, grants *Grants) {
	guardEach("grants.", (*map[string][]string)(grants), func(key string, names *[]string) {
		wanted, _ := session.ParseGrants(*names) // they were checked on loading
		*names = nil
		for _, name := range wanted.Names() {
			if r.allows(key + "." + name) {
				*names = append(*names, name)
			}
		}
	})
}
