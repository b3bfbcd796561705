package config

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/providers/catalog"
	"agentdeck/providers/rules"
)

const (
	// rulesKey starts the keys of what comes from the user's rule files.
	rulesKey = "rules."
	// toolsKey starts the keys of the tools that tasks may use.
	toolsKey = "delegate.allow."
	// holdKey starts the keys of the providers in inbox.hold.
	holdKey = "inbox.hold."
)

// Settings is all that the user's files say.
type Settings struct {
	Config
	Catalog *catalog.Catalog
	// RulesErr names the rule files that were left out.
	RulesErr error
}

// guard is the one list of the settings that widen what may happen. The zero
// value of each must be its tightest, and it must come back whole from JSON.
func (s *Settings) guard(r *review) {
	guardValue(r, "allow_auto", &s.AllowAuto)
	guardSecret(r, "focus.command", &s.Focus.Command, hideCommand)
	guardValue(r, "inbox.answers", &s.Inbox.Answers)
	guardValue(r, "inbox.remote", &s.Inbox.Remote)
	s.Inbox.Hold = r.allowed(s.Inbox.Hold, func(provider string) string { return holdKey + provider })
	guardEach("profiles.", &s.Profiles, func(key string, p *Profile) { guardProfile(r, key, p) })
	guardEach("providers.", &s.Providers, func(key string, p *Provider) { guardSecret(r, key+".command", &p.Command, hideCommand) })
	guardSecret(r, FanSetupKey, &s.Fan.Setup, hideCommand)
	guardGrants(r, &s.Grants)
	guardEach(toolsKey, &s.Delegate.Allow, func(key string, tools *[]string) {
		*tools = r.allowed(*tools, func(tool string) string { return key + "." + toolKey(tool) })
	})
	guardHosts(r, &s.Hosts)
	guardEach("push.", &s.Push, func(key string, p *Push) { guardPush(r, key, p) })
	guardEach(rulesKey, &s.Catalog.Prompts, func(key string, p **rules.Prompt) { guardValue(r, key+".prompt", p) })
	guardEach(rulesKey, &s.Catalog.Answers, func(key string, a *[]rules.Answer) { guardValue(r, key+".answer", a) })
	guardEach(rulesKey, &s.Catalog.Launches, func(key string, l **rules.Launch) { guardSecret(r, key+".launch", l, hideLaunch) })
}

// Restrict returns s with no guarded setting that lacks approval at the given time, the approvals
// to keep, and the changes that wait. An edited setting is held at its approved value where that
// is known, and is otherwise off. One that s no longer has loses its approval after [ReviveWithin].
func (s Settings) Restrict(approved Approved, now time.Time) (inForce Settings, kept Approved, waiting []protocol.ConfigChange) {
	r := review{approved: Approved{}, kept: Approved{}}
	for key, was := range approved {
		if !was.expired(now) {
			r.approved[key] = was
		}
	}
	catalog := *s.Catalog
	s.Catalog = &catalog
	s.guard(&r)
	for key, was := range r.approved {
		if _, present := r.kept[key]; present {
			continue
		}
		unread := s.RulesErr != nil && strings.HasPrefix(key, rulesKey) // a typo in a rule file withdraws no approval
		if was.Removed.IsZero() && !unread {
			was.Removed = now
		}
		r.kept[key] = was
	}
	slices.SortFunc(r.waiting, func(a, b protocol.ConfigChange) int { return cmp.Compare(a.Key, b.Key) })
	return s, r.kept, r.waiting
}

// Unapproved returns s with nothing approved, and the changes that would approve it all.
func (s Settings) Unapproved() (inForce Settings, all []protocol.ConfigChange) {
	inForce, _, all = s.Restrict(nil, time.Time{})
	return inForce, all
}

// review compares the guarded settings with their approvals.
type review struct {
	// approved has the approvals that still count, and kept those to store afterwards.
	approved, kept Approved
	// waiting has the settings that differ from their approval.
	waiting []protocol.ConfigChange
}

// allows guards a permission that the file asks for, and reports whether it is approved.
func (r *review) allows(key string) bool {
	allowed := true
	guardValue(r, key, &allowed)
	return allowed
}

// allowed returns those of a list's entries that are approved, sorted. Each is
// guarded by itself, under its own key, so that taking one out needs no approval.
func (r *review) allowed(entries []string, keyOf func(entry string) string) (approved []string) {
	for _, entry := range slices.Compact(slices.Sorted(slices.Values(entries))) {
		if r.allows(keyOf(entry)) {
			approved = append(approved, entry)
		}
	}
	return approved
}

// guardValue guards a setting that can hold no secret.
func guardValue[T any](r *review, key string, setting *T) {
	guardSecret(r, key, setting, func(v T) T { return v })
}

// guardSecret guards a setting of which only what hide returns may be shown or stored. A setting that differs
// from its approval is noted as waiting, and is set back to its approved value where that is known, or else turned off.
func guardSecret[T any](r *review, key string, setting *T, hide func(T) T) {
	var off T
	wanted := encode(*setting)
	if wanted == encode(off) {
		return
	}
	change := protocol.ConfigChange{Key: key, To: encode(hide(*setting)), Digest: digest(wanted)}
	previous, wasApproved := r.approved[key]
	if previous.Digest == change.Digest {
		renewed := Approval{Digest: change.Digest, whole: wanted}
		nothingHidden := change.To == wanted
		if nothingHidden {
			renewed.Plain = wanted
		}
		r.kept[key] = renewed
		return
	}
	*setting = off
	if wasApproved && previous.Removed.IsZero() {
		r.kept[key] = previous
		change.From = Hidden
		var approvedValue T
		if err := json.Unmarshal([]byte(cmp.Or(previous.whole, previous.Plain)), &approvedValue); err == nil {
			*setting = approvedValue
			change.From = encode(hide(approvedValue))
		}
	}
	r.waiting = append(r.waiting, change)
}

// guardEach guards the entries of a table, in a copy of it. An entry that is left with nothing is dropped.
func guardEach[T any](prefix string, table *map[string]T, guard func(key string, entry *T)) {
	var none T
	guarded := map[string]T{}
	for name, entry := range *table {
		guard(prefix+name, &entry)
		if encode(entry) != encode(none) {
			guarded[name] = entry
		}
	}
	*table = guarded
}
