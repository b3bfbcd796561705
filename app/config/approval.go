package config

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"agentdeck/core/protocol"
)

// ReviveWithin is how long a setting may be missing from its file and keep its
// approval, since some editors empty a file well before they write it.
const ReviveWithin = 10 * time.Second

// Approved is the guarded settings that the person has approved, by key.
type Approved map[string]Approval

// Approval stands for one approved value. Its exported fields hold no secret, and are all that is stored.
type Approval struct {
	// Digest is that of the value's JSON.
	Digest string
	// Plain is the JSON itself, if no part of it can be a secret.
	Plain string
	// Removed is when the setting left its file. It is zero while the setting is there.
	Removed time.Time

	whole string // the JSON, if this process has read it
}

// expired reports whether the setting has been gone too long. If the clock was set back, it counts as too long.
func (a Approval) expired(now time.Time) bool {
	if a.Removed.IsZero() {
		return false
	}
	gone := now.Round(0).Sub(a.Removed) // by the wall clock, which counts sleep too
	return gone < 0 || gone > ReviveWithin
}

// With returns a and the changes together.
func (a Approved) With(changes []protocol.ConfigChange) Approved {
	all := Approved{}
	maps.Copy(all, a)
	for _, c := range changes {
		approval := Approval{Digest: c.Digest}
		if digest(c.To) == c.Digest {
			approval.Plain = c.To
		}
		all[c.Key] = approval
	}
	return all
}

// ApprovalOf converts an entry of the store's first format, which held each value whole.
func ApprovalOf(key, value string) (string, Approval) {
	if rest, isTool := strings.CutPrefix(key, toolsKey); isTool {
		provider, tool, _ := strings.Cut(rest, ".")
		key = toolsKey + provider + "." + toolKey(tool)
	}
	approval := Approval{Digest: digest(value)}
	// These hold no secret. For any other value, Plain is filled in when the config is next read.
	screenRule := strings.HasPrefix(key, rulesKey) && !strings.HasSuffix(key, ".launch")
	if value == "true" || screenRule {
		approval.Plain = value
	}
	return key, approval
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func encode(v any) string {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false) // people read it
	if err := e.Encode(v); err != nil {
		panic(err) // no setting has a type that JSON lacks
	}
	return strings.TrimSpace(b.String())
}
