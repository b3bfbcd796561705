package launch

import (
	"context"
	"slices"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// HasHistory reports whether the CLI's past conversations can be listed.
func (r Recipe) HasHistory() bool {
	_, ok := r.cli.Provider.(provider.Historian)
	return ok
}

// History lists at most limit past conversations in a home, newest first, whose ids start with prefix.
func (r Recipe) History(ctx context.Context, home, prefix string, limit int) ([]session.Past, error) {
	const maxTitle = 120
	h, ok := r.cli.Provider.(provider.Historian)
	if !ok {
		return nil, nil
	}
	var found []session.Past
	err := provider.Recover(func() (err error) {
		found, err = h.History(ctx, provider.Agent{Home: home, Env: r.Environment()}, provider.Query{Prefix: prefix, Limit: limit})
		return err
	})
	if err != nil {
		return nil, message.New("cli_history_unreadable", "cannot read the history of {provider} in {home}: {cause}", r.Provider, home, err)
	}
	for i := range found {
		p := &found[i]
		p.Provider = r.Provider
		p.Home = home
		p.Title = session.Printable(p.Title, maxTitle)
		p.Headless = p.Headless || provider.IsTaskID(p.ID)
	}
	return slices.DeleteFunc(found, func(p session.Past) bool { return !conversationID().MatchString(p.ID) }), nil
}
