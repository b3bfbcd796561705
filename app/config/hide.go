package config

import (
	"maps"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/providers/rules"
)

// Hidden stands for text that can be a secret. No pattern can tell a secret
// from other text, so only what is known to be something else is ever shown.
const Hidden = "…"

var (
	// programWord is a program's name or path, up to where an argument or a variable's value would begin.
	programWord = lazy.Regexp(`^[^\s=]*`)
	// optionName is an option without its value.
	optionName = lazy.Regexp(`^(-[A-Za-z]$|--[a-z]+(-[a-z]+)*($|=))`)
	// plainTool is a tool alone, or with a pattern of one word or of a command and its subcommands.
	plainTool = lazy.Regexp(`^[\w.*-]+(\((domain:[\w.*-]+|[\w~./*-]+(:\*)?|[a-z]+( [a-z]+)*([: ]?\*)?)\))?$`)
	firstWord = lazy.Regexp(`^\w*`)
	// brokenLogin is a URL whose user or password has a raw / ? or #, and whose start so passes for the server.
	brokenLogin = lazy.Regexp(`://([^./?#]*|[^/?#]*:[^/?#]*)[/?#].*@`)
	// plainServer is a host and a port alone. A connection string lists its password right after those.
	plainServer = lazy.Regexp(`://[\pL\w.:\[\]-]+/`)
	// upperCaseName is a variable's name that cannot be a token in the wrong place.
	upperCaseName = lazy.Regexp(`^[A-Z0-9_]*$`)
)

// hideAfter returns the start of text, and hides any rest.
func hideAfter(text, start string) string {
	if start == text {
		return text
	}
	return start + Hidden
}

// hideCommand leaves the program, and the names of its options.
func hideCommand(words []string) []string {
	if len(words) == 0 {
		return words
	}
	program := hideAfter(words[0], programWord().FindString(words[0]))
	return append([]string{program}, hideArguments(words[1:])...)
}

func hideArguments(words []string) (shown []string) {
	for _, word := range words {
		shown = append(shown, hideAfter(word, optionName().FindString(word)))
	}
	return shown
}

// hideEnv leaves the variables' names, and the server of an address.
func hideEnv(env map[string]string) map[string]string {
	shown := map[string]string{}
	for name, value := range env {
		shown[name] = hideAddress(value)
	}
	return shown
}

// hideAddress leaves the server of a URL, and nothing of any other text.
func hideAddress(address string) string {
	if address == "" {
		return ""
	}
	server := origin(address)
	if brokenLogin().MatchString(address) || !plainServer().MatchString(server) {
		return Hidden
	}
	return server
}

func hideVariableName(name string) string {
	if upperCaseName().MatchString(name) {
		return name
	}
	return Hidden
}

func hideProfile(p Profile) Profile {
	p.Command = hideCommand(p.Command)
	p.Env = hideEnv(p.Env)
	return p
}

func hideHost(h Host) Host {
	h.Command = strings.Join(hideCommand(strings.Fields(h.Command)), " ")
	return h
}

// hideLaunch names each field that it shows, so that a new one is hidden until it is added here.
func hideLaunch(rule *rules.Launch) *rules.Launch {
	shown := &rules.Launch{
		Command:  hideCommand(rule.Command),
		Resume:   hideArguments(rule.Resume),
		Safe:     hideMode(rule.Safe),
		Auto:     hideMode(rule.Auto),
		Unasked:  rule.Unasked,
		Settings: rule.Settings,
		Major:    maps.Clone(rule.Major),
		Tested:   rule.Tested,
	}
	for major, modes := range shown.Major {
		modes.Safe = hideMode(modes.Safe)
		modes.Auto = hideMode(modes.Auto)
		shown.Major[major] = modes
	}
	return shown
}

func hideMode(mode *rules.Mode) *rules.Mode {
	if mode == nil {
		return nil
	}
	return &rules.Mode{Args: hideArguments(mode.Args), Env: hideEnv(mode.Env), JSON: hideEnv(mode.JSON)}
}

// toolKey ends the key of an allowed tool. A pattern can be a whole command line, for which a digest then stands.
func toolKey(tool string) string {
	if plainTool().MatchString(tool) {
		return tool
	}
	return firstWord().FindString(tool) + "(" + Hidden + digest(tool)[:16] + ")"
}
