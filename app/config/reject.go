package config

import (
	"slices"
	"strings"

	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/core/tomldoc"
)

// reject takes waiting changes out of a config. It only ever takes rights away.
func reject(data []byte, changes []protocol.ConfigChange) ([]byte, error) {
	rejected := func(key string) bool {
		return slices.ContainsFunc(changes, func(c protocol.ConfigChange) bool { return c.Key == key })
	}
	for _, change := range changes {
		if !local.Rejectable(change) {
			return nil, tomldoc.ErrLayout
		}
		c := Default()
		err := tomldoc.Decode("", data, &c)
		if err != nil {
			return nil, err
		}
		data, err = c.without(data, change.Key, rejected)
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// without takes one key out of data, which is what c was read from. A list loses all of its rejected entries at once.
func (c Config) without(data []byte, key string, rejected func(key string) bool) ([]byte, error) {
	keep := func(list string, names []string) ([]byte, error) {
		kept := []any{}
		for _, name := range names {
			if !rejected(list + "." + name) {
				kept = append(kept, name)
			}
		}
		return tomldoc.Set(data, list, kept)
	}
	table, name, _ := strings.Cut(key, ".")
	switch {
	case table == "push":
		return c.edit(data, local.Edit{RemovePush: name})
	case table == "hosts":
		return c.edit(data, local.Edit{RemoveHost: name})
	case table == "grants":
		holder, _, _ := strings.Cut(name, ".")
		wanted, _ := session.ParseGrants(c.Grants[holder]) // a list with a mistake is emptied
		return keep("grants."+holder, wanted.Names())
	case strings.HasPrefix(key, holdKey):
		return keep("inbox.hold", c.Inbox.Hold)
	}
	return tomldoc.Set(data, key, false)
}
