package config

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"agentdeck/providers"
)

const (
	// rulesKey starts the keys of what comes from the user's rule files.
	rulesKey = "rules."
	// toolsKey starts the keys of the tools that tasks may use.
	toolsKey = "delegate.allow."
)

// Settings is all that the user's files say.
type Settings struct {
	Config
	Catalog *providers.Catalog
	// RulesErr names the rule files that were left out.
	RulesErr error
}

// guard is the one list of the settings that widen what may happen. The zero
// value of each must be its tightest, and it must come back whole from JSON.
func (s *Settings) guard(r *review) {
	value(r, "allow_auto", &s.AllowAuto)
	secret(r, "focus.command", &s.Focus.Command, hideCommand)
	value(r, "inbox.answers", &s.Inbox.Answers)
	each("profiles.", &s.Profiles, func(key string, p *Profile) { guardProfile(r, key, p) })
	each("providers.", &s.Providers, func(key string, p *Provider) { secret(r, key+".command", &p.Command, hideCommand) })
	guardGrants(r, &s.Grants)
	each(toolsKey, &s.Delegate.Allow, func(key string, tools *[]string) { guardTools(r, key, tools) })
	guardHosts(r, &s.Hosts)
	each("push.", &s.Push, func(key string, p *Push) { guardPush(r, key, p) })
	each(rulesKey, &s.Catalog.Prompts, func(key string, p **providers.PromptRule) { value(r, key+".prompt", p) })
	each(rulesKey, &s.Catalog.Answers, func(key string, a *[]providers.AnswerRule) { value(r, key+".answer", a) })
	each(rulesKey, &s.Catalog.Launches, func(key string, l **providers.LaunchRule) { secret(r, key+".launch", l, hideLaunch) })
}

// Restrict returns s with no guarded setting that lacks approval at the given time, the approvals
// to keep, and the changes that wait. An edited setting is held at its approved value where that
// is known, and is otherwise off. One that s no longer has loses its approval after [ReviveWithin].
func (s Settings) Restrict(approved Approved, now time.Time) (inForce Settings, kept Approved, waiting []Change) {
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
		unread := s.RulesErr != nil && strings.HasPrefix(key, rulesKey) // a typo is no tightening
		if was.Removed.IsZero() && !unread {
			was.Removed = now
		}
		r.kept[key] = was
	}
	slices.SortFunc(r.waiting, func(a, b Change) int { return cmp.Compare(a.Key, b.Key) })
	return s, r.kept, r.waiting
}

// Unapproved returns s with nothing approved, and the changes that would approve it all.
func (s Settings) Unapproved() (inForce Settings, all []Change) {
	inForce, _, all = s.Restrict(nil, time.Time{})
	return inForce, all
}

type review struct {
	approved, kept Approved
	waiting        []Change
}

// value guards a setting that can hold no secret.
func value[T any](r *review, key string, setting *T) {
	secret(r, key, setting, func(v T) T { return v })
}

// secret guards a setting of which only what hide returns may be shown or stored.
func secret[T any](r *review, key string, setting *T, hide func(T) T) {
	var off T
	wanted := encode(*setting)
	if wanted == encode(off) {
		return
	}
	change := Change{Key: key, To: encode(hide(*setting)), Digest: digest(wanted)}
	was, approved := r.approved[key]
	if was.Digest == change.Digest {
		again := Approval{Digest: change.Digest, whole: wanted}
		if change.To == wanted {
			again.Plain = wanted
		}
		r.kept[key] = again
		return
	}
	*setting = off
	if approved && was.Removed.IsZero() {
		r.kept[key] = was
		change.From = Hidden
		var held T
		if json.Unmarshal([]byte(cmp.Or(was.whole, was.Plain)), &held) == nil {
			*setting = held
			change.From = encode(hide(held))
		}
	}
	r.waiting = append(r.waiting, change)
}

// each guards the entries of a table, in a copy of it. An entry that is left with nothing is dropped.
func each[T any](prefix string, table *map[string]T, guard func(key string, entry *T)) {
	var none T
	guarded := map[string]T{}
	for name, entry := range *table {
		if guard(prefix+name, &entry); encode(entry) != encode(none) {
			guarded[name] = entry
		}
	}
	*table = guarded
}
