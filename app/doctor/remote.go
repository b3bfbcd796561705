package doctor

import (
	"context"
	"maps"
	"slices"

	"agentdeck/app/config"
	"agentdeck/app/push"
	"agentdeck/app/remote"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
)

// checkHosts connects to each host afresh, and also says how the running link stands.
func checkHosts(ctx context.Context, in *inputs) []Finding {
	return inParallel(in.settings.Hosts, func(h config.Host) []Finding {
		if f := in.unapproved("hosts.", h.Name); f != nil {
			return f
		}
		if err := remote.Probe(ctx, h); err != nil {
			return found(Fault, err).about(h.Name).fix(local.SetUpHost, message.Message{}).only()
		}
		for _, linked := range in.status.Hosts {
			if linked.Name == h.Name && !linked.Offline.IsZero() {
				howToFix := message.New("fix_link", "run agentdeck config check to try again now; if it stays so, restart AgentDeck from this shell")
				return found(Warning, message.New("found_link_down", "ssh reaches it from this shell, but {state}", linked.String())).about(h.Name).
					fix(local.SetUpHost, howToFix).only()
			}
		}
		return found(OK, message.New("found_answers", "answers")).about(h.Name).only()
	})
}

func checkPush(ctx context.Context, in *inputs) []Finding {
	if in.testPush && len(in.settings.Push) == 0 {
		return found(Fault, message.New("found_no_push", "there is no target to test")).
			fix(local.SetUpPush, message.New("fix_add_push", "add a [push.NAME] table to the config")).only()
	}
	return inParallel(slices.Sorted(maps.Keys(in.settings.Push)), func(name string) []Finding {
		if f := in.unapproved("push.", name); f != nil {
			return f
		}
		if !in.testPush {
			said := message.New("found_push", "on, after {delay}; doctor --test-push tries it", in.settings.Push[name].Wait())
			return found(OK, said).about(name).only()
		}
		if err := push.Test(ctx, in.settings.Push[name]); err != nil {
			howToFix := message.New("fix_push", "correct push.{name} in the config; a token_env must be set here and for the app", name)
			return found(Fault, err).about(name).fix(local.SetUpPush, howToFix).only()
		}
		return found(OK, message.New("found_push_sent", "a test was sent")).about(name).only()
	})
}

// unapproved returns the finding for a setting that doctor may not act on, or nil.
func (in *inputs) unapproved(table, name string) []Finding {
	switch {
	case in.waitingErr != nil:
		said := message.New("found_approval_unknown", "not tried, since its approval is not known: {cause}", in.waitingErr)
		return found(Warning, said).about(name).only()
	case slices.ContainsFunc(in.waiting, func(c protocol.ConfigChange) bool { return c.Key == table+name }):
		return found(Warning, message.New("found_unapproved", "not tried, since it waits for approval")).about(name).
			fix(local.Approval, applyThem).only()
	}
	return nil
}
