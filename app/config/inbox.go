package config

import "slices"

func (i Inbox) check(checkProvider func(string) error) (key string, err error) {
	for _, name := range i.Hold {
		if err := checkProvider(name); err != nil {
			return "inbox.hold", err
		}
	}
	return "", nil
}

// holdKey starts the key of each provider in inbox.hold, as it waits for approval.
const holdKey = "inbox.hold."

// guardHold guards each provider by itself, so that taking one out needs no approval.
func guardHold(r *review, providers *[]string) {
	wanted := slices.Compact(slices.Sorted(slices.Values(*providers)))
	*providers = nil
	for _, name := range wanted {
		if r.allows(holdKey + name) {
			*providers = append(*providers, name)
		}
	}
}
