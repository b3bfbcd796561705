// Package fanclient is the caller's half of a fan: it starts, compares, verifies, keeps, merges and cleans up attempts.
//
// It runs git and the checks in the calling process, inside any sandbox that the process has.
// It asks the coordinator's [fan.Registry] only for the records and the agents.
package fanclient

import (
	"context"
	"slices"
	"strings"

	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

// Client works on the fans of one repository.
type Client struct {
	coordinator protocol.Caller
	repo        git.Repo
	warn        func(error)
}

// Open returns a client for the repository that dir is in. warn is told of trouble that does not stop an operation.
func Open(ctx context.Context, coordinator protocol.Caller, dir string, warn func(error)) (*Client, error) {
	repo, err := git.Find(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Client{coordinator: coordinator, repo: repo, warn: warn}, nil
}

// GitDir is the repository's .git folder, which no operation removes.
func (c *Client) GitDir() string { return c.repo.Dir }

// List returns the repository's fans, oldest first, with each worktree where it is now.
func (c *Client) List(ctx context.Context) ([]protocol.Fan, error) {
	fans, err := c.finishedFans(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.followMoves(ctx, fans); err != nil {
		return nil, err
	}
	return fans, nil
}

// ListAll returns the fans of every repository, oldest first. It runs no git, so it follows no move.
func ListAll(ctx context.Context, coordinator protocol.Caller) ([]protocol.Fan, error) {
	fans, err := protocol.FanList.Call(ctx, coordinator, "")
	return slices.DeleteFunc(fans, func(f protocol.Fan) bool { return f.Made.IsZero() }), err
}

// Find returns the fan with a name. With no name, it is the one that the client was opened in, or else the latest.
func (c *Client) Find(ctx context.Context, name string) (protocol.Fan, error) {
	fans, err := c.List(ctx)
	if err != nil {
		return protocol.Fan{}, err
	}
	if len(fans) == 0 {
		return protocol.Fan{}, message.New("no_fans", "this repository has no fan; see agentdeck fan --help")
	}
	var names []string
	for _, f := range fans {
		inside := slices.ContainsFunc(f.Attempts, func(a protocol.Attempt) bool { return a.Holds(c.repo.Checkout) })
		if f.Name == name || name == "" && inside {
			return f, nil
		}
		names = append(names, f.Name)
	}
	if name != "" {
		return protocol.Fan{}, message.New("no_such_fan_among", "this repository has no fan {fan:q}; it has {fans}", name, strings.Join(names, ", "))
	}
	return fans[len(fans)-1], nil
}

// finishedFans returns the fans that were made whole. It undoes any whose process died while making it.
func (c *Client) finishedFans(ctx context.Context) ([]protocol.Fan, error) {
	fans, err := protocol.FanList.Call(ctx, c.coordinator, c.repo.Dir)
	if err != nil {
		return nil, err
	}
	for _, f := range fans {
		if !f.Abandoned {
			continue
		}
		if err := c.undoAbandoned(ctx, f); err != nil {
			c.warn(message.New("fan_half_made", "{fan} was left half made, and cannot be undone yet: {cause}", f.Name, err))
		}
	}
	return slices.DeleteFunc(fans, func(f protocol.Fan) bool { return f.Made.IsZero() }), nil
}

// followMoves finds the worktrees again after they, or the repository, were moved.
func (c *Client) followMoves(ctx context.Context, fans []protocol.Fan) error {
	var attempts []*protocol.Attempt
	for _, f := range fans {
		for i := range f.Attempts {
			attempts = append(attempts, &f.Attempts[i])
		}
	}
	for _, a := range attempts {
		if err := c.repo.Relink(ctx, a.Dir); err != nil {
			return err
		}
		if a.Saved {
			continue
		}
		dir, err := c.repo.MovedTo(ctx, a.Dir, a.Branch)
		if err != nil {
			return err
		}
		// Another attempt's agent may have checked this one's branch out.
		taken := slices.ContainsFunc(attempts, func(other *protocol.Attempt) bool { return other.Dir == dir })
		if dir != "" && !taken {
			a.Dir = dir
			a.Moved = true
		}
	}
	return nil
}
