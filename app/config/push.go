package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Push is a [push.NAME] table: somewhere that alerts go. Its token and
// the path of its address are secrets, which no message may repeat.
type Push struct {
	Ntfy    string   `toml:"ntfy"`
	Webhook string   `toml:"webhook"`
	Command []string `toml:"command"`

	Token     string    `toml:"token"`
	TokenFile TokenPath `toml:"token_file"`
	TokenEnv  string    `toml:"token_env"`

	Delay  string   `toml:"delay"`
	Events []string `toml:"events"`
}

// TokenPath is a [Path] whose error does not repeat it, since it may be the token itself.
type TokenPath Path

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *TokenPath) UnmarshalText(text []byte) error {
	if err := (*Path)(p).UnmarshalText(text); err != nil {
		return message.New("config_secret_path_not_absolute", "it is not an absolute path; start it with / or ~/")
	}
	return nil
}

var ntfyTopic = lazy.Regexp(`^[\w-]{1,64}$`)

// Wait is how long an alert must stand before it is pushed.
func (p Push) Wait() time.Duration { return duration(cmp.Or(p.Delay, "1m")) }

// Takes reports whether alerts of the kind are pushed.
func (p Push) Takes(kind session.State) bool {
	if p.Events == nil {
		return kind.Blocked()
	}
	return slices.Contains(p.Events, kind.String())
}

func (c Config) checkPush() (key string, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Push)) {
		if err := cmp.Or(checkPushName(name), c.Push[name].check()); err != nil {
			return "push." + name, err
		}
	}
	return "", nil
}

func checkPushName(name string) error {
	if !session.ValidName(name) {
		return message.New("config_bad_push_name", `the name must be a short lower-case word, such as "phone"`)
	}
	return nil
}

func (p Push) check() error {
	for _, name := range p.Events {
		var kind session.State
		err := kind.UnmarshalText([]byte(name))
		if err != nil || !kind.Alerts() {
			return message.New("config_bad_event", "events: {name:q} is not needs_approval, needs_input, error or done", name)
		}
	}
	destinations := countTrue(p.Ntfy != "", p.Webhook != "", p.Command != nil)
	tokens := countTrue(p.Token != "", p.TokenFile.Name != "", p.TokenEnv != "")
	switch {
	case destinations != 1:
		return message.New("config_push_needs_target", "set exactly one of ntfy, webhook and command")
	case tokens > 1:
		return message.New("config_push_one_token", "set only one of token, token_file and token_env")
	case p.Wait() < 0:
		return message.New("config_bad_delay", `delay: {value:q} is not a length of time; write it as in "0s", "90s" or "10m"`, p.Delay)
	case p.Command != nil && tokens > 0:
		return message.New("config_command_takes_no_token", "a command takes no token")
	case p.Command != nil:
		return checkCommand(p.Command)
	}
	return p.checkAddress()
}

func (p Push) checkAddress() error {
	u, err := url.Parse(cmp.Or(p.Ntfy, p.Webhook))
	isHTTP := err == nil && (u.Scheme == "https" || u.Scheme == "http")
	if !isHTTP || u.Host == "" {
		return message.New("config_bad_address", "the address must be a URL that starts with https:// or http://")
	}
	if p.Ntfy != "" && !ntfyTopic().MatchString(path.Base(u.Path)) {
		return message.New("config_bad_topic", "ntfy must end with a topic of up to 64 letters, digits, - and _, as in https://ntfy.sh/my-topic")
	}
	return nil
}

func countTrue(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// approvedPush is a push target as it is approved: all that decides where alerts go.
type approvedPush struct {
	Ntfy      string   `json:"ntfy,omitempty"`
	Webhook   string   `json:"webhook,omitempty"`
	Command   []string `json:"command,omitempty"`
	TokenFile string   `json:"token_file,omitempty"`
	TokenEnv  string   `json:"token_env,omitempty"`
	Digest    string   `json:"secrets_digest,omitempty"`
}

// guardPush turns off a target that differs from its approval.
func guardPush(r *review, key string, p *Push) {
	wanted := approvedPush{
		Ntfy:      origin(p.Ntfy),
		Webhook:   origin(p.Webhook),
		Command:   p.Command,
		TokenFile: p.TokenFile.Name,
		TokenEnv:  p.TokenEnv,
	}
	if p.Command == nil {
		secrets := strings.Join([]string{p.Ntfy, p.Webhook, p.Token}, "\n")
		wanted.Digest = fmt.Sprintf("%.12x", sha256.Sum256([]byte(secrets)))
	}
	hide := func(a approvedPush) approvedPush {
		return approvedPush{
			Ntfy:      hideAddress(p.Ntfy),
			Webhook:   hideAddress(p.Webhook),
			Command:   hideCommand(a.Command),
			TokenFile: a.TokenFile,
			TokenEnv:  hideVariableName(a.TokenEnv),
		}
	}
	approved := wanted
	guardSecret(r, key, &approved, hide)
	if encode(approved) != encode(wanted) {
		*p = Push{}
	}
}

// origin returns the scheme and server of a URL, with a mark in place of the rest, or "" if it is no URL.
func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme == "" || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + u.Host + "/…"
}
