package windowapi

import (
	"context"
	"errors"
	"os"
	"slices"

	"agentdeck/app/approval"
	"agentdeck/app/client"
	"agentdeck/app/push"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/providers/catalog"
)

func (r *Real) catalog() *catalog.Catalog {
	clis, _ := catalog.Load(r.Paths.Rules()) // a bad rule file is left out, and doctor tells of it
	return clis
}

// ReadConfig implements [Machine]. It also has the coordinator read the file, so that the answer is what is in force.
func (r *Real) ReadConfig(ctx context.Context, _ protocol.None) (local.Config, error) {
	c, err := r.File.Load(r.catalog().Check)
	shown := c.Shown()
	shown.File = r.File.Path
	if err == nil {
		shown.Waiting, err = approval.Waiting(ctx, r.Paths, r.File)
	}
	shown.Problem = message.Of(err)
	return shown, nil
}

// EditConfig implements [Machine].
func (r *Real) EditConfig(ctx context.Context, e local.Edit) (local.Config, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	if err := r.File.Edit(e, r.catalog().Check); err != nil {
		return local.Config{}, err
	}
	return r.ReadConfig(ctx, protocol.None{})
}

// Approve implements [Machine]. The coordinator judges whether this process is the person's, as it does for config apply.
func (r *Real) Approve(ctx context.Context, changes []protocol.ConfigChange) (local.Config, error) {
	_, err := protocol.Review.Call(ctx, client.New(r.Paths), protocol.Approval{File: r.File.Path, Changes: changes})
	if err != nil {
		return local.Config{}, err
	}
	return r.ReadConfig(ctx, protocol.None{})
}

// Locate implements [Machine].
func (r *Real) Locate(_ context.Context, what local.Remedy) (string, error) {
	switch what {
	case local.OpenLog:
		return r.Paths.Log(), nil
	case local.OpenRules:
		return r.Paths.Rules(), os.MkdirAll(r.Paths.Rules(), 0o700)
	}
	if _, err := os.Stat(r.File.Path); errors.Is(err, os.ErrNotExist) {
		return r.File.Path, r.File.Init()
	}
	return r.File.Path, nil
}

// TestPush implements [Machine]. Nothing is sent to a target that is not approved.
func (r *Real) TestPush(ctx context.Context, name string) (protocol.None, error) {
	c, err := r.File.Load(r.catalog().Check)
	if err != nil {
		return protocol.None{}, err
	}
	waiting, err := approval.Waiting(ctx, r.Paths, r.File)
	if err != nil {
		return protocol.None{}, err
	}
	target, listed := c.Push[name]
	if !listed {
		return protocol.None{}, message.New("found_no_push", "there is no target to test")
	}
	if slices.ContainsFunc(waiting, func(c protocol.ConfigChange) bool { return c.Key == "push."+name }) {
		return protocol.None{}, message.New("found_unapproved", "not tried, since it waits for approval")
	}
	return protocol.None{}, push.Test(ctx, target)
}
