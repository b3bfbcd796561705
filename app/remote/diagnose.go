package remote

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"agentdeck/app/config"
	"agentdeck/core/lazy"
	"agentdeck/core/message"
)

// permanentError is a failure that only the person can mend, so that trying again soon is of no use.
type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// unknownOption is how an ssh from before 8.7 refuses one of ours.
var unknownOption = lazy.Regexp(`command-line: line 0: Bad configuration option`)

// denied is how ssh says that a login was refused.
var denied = lazy.Regexp(`Permission denied \(|Too many authentication failures`)

// failures has what ssh and the far shell print, and what that means. The first match counts.
var failures = []struct {
	sign    func() *regexp.Regexp
	meaning func(host string) error
}{
	{sign: lazy.Regexp(`REMOTE HOST IDENTIFICATION HAS CHANGED|Host key for .* has changed`), meaning: func(host string) error {
		return message.New("host_key_changed", "its host key has changed; find out why, and see: ssh {host}", host)
	}},
	{sign: lazy.Regexp(`Host key verification failed`), meaning: func(host string) error {
		return message.New("host_key_unknown", "its host key is unknown; check and accept it once with: ssh {host}", host)
	}},
	{sign: lazy.Regexp(`Permission denied \(.*(password|keyboard-interactive)`), meaning: func(host string) error {
		return message.New("host_wants_password",
			"it wants a password, which AgentDeck never types; give it a key with ssh-copy-id {host}, and unlock that with ssh-add", host)
	}},
	{sign: denied, meaning: func(host string) error {
		return message.New("host_refuses_keys", "it takes none of your keys; unlock yours with ssh-add, and try: ssh {host}", host)
	}},
	{sign: lazy.Regexp(`agentdeck: unknown command "link"`), meaning: func(string) error {
		return message.New("host_too_old", "its AgentDeck is too old for a link; install the same version on both machines")
	}},
}

// notFound is how sh, bash, zsh, tcsh and fish put it.
var notFound = lazy.Regexp(`: not found|[Cc]ommand not found|: [Nn]o such file or directory|Unknown command`)

// diagnose words the failure of a link that ended before its greeting.
func diagnose(h config.Host, stderr string) error {
	stderr = strings.TrimSpace(stderr)
	last := stderr[strings.LastIndex(stderr, "\n")+1:]
	if strings.HasPrefix(last, "agentdeck: ") { // it may have run, so what the login printed is beside the point
		stderr = last
	}
	if unknownOption().MatchString(stderr) {
		return permanentError{errOldSSH}
	}
	for _, f := range failures {
		if !f.sign().MatchString(stderr) {
			continue
		}
		err := f.meaning(h.SSH)
		if denied().MatchString(stderr) {
			err = loginRefusedError{err}
		}
		return permanentError{err}
	}
	for line := range strings.Lines(stderr) { // a ProxyCommand or a start-up file may miss a program too
		names := func(word string) bool { return strings.Contains(line, path.Base(word)) }
		if notFound().MatchString(line) && slices.ContainsFunc(strings.Fields(h.Program()), names) {
			return permanentError{message.New("not_found_on_host",
				"AgentDeck was not found there; install it, or set the host's command to its absolute path")}
		}
	}
	if !strings.HasPrefix(last, "agentdeck: ") && repeatsArgument(h, last) {
		return message.New("host_shell_refuses", "its shell refuses the host's command; try that there by hand")
	}
	if last != "" {
		return message.Plain(last)
	}
	return message.New("host_closed_early", "the connection closed before AgentDeck answered")
}

// repeatsArgument reports whether a line has a part of the host's command that can be a secret.
func repeatsArgument(h config.Host, line string) bool {
	const shortest = 6 // a shorter word is in many a line by chance
	words := strings.FieldsFunc(h.Command, func(r rune) bool { return strings.ContainsRune(" ='\"", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return len(word) >= shortest && path.Base(word) != "agentdeck" && !strings.HasPrefix(word, "-") && strings.Contains(line, word)
	})
}
