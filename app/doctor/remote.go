package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"

	"agentdeck/app/config"
	"agentdeck/app/push"
	"agentdeck/app/remote"
	"agentdeck/core/protocol"
)

// checkHosts connects to each host afresh, and also says how the running link stands.
func checkHosts(ctx context.Context, in *inputs) []Finding {
	return inParallel(in.settings.Hosts, func(h config.Host) []Finding {
		if f := in.unapproved("hosts.", h.Name); f != nil {
			return f
		}
		if err := remote.Probe(ctx, h); err != nil {
			f := Finding{Subject: h.Name, Level: Fault}
			f.Detail, f.Fix, _ = strings.Cut(err.Error(), "; ")
			return []Finding{f}
		}
		for _, linked := range in.status.Hosts {
			if linked.Name == h.Name && !linked.Offline.IsZero() {
				return []Finding{{Subject: h.Name, Level: Warning, Detail: "it answers from here, but " + linked.String(),
					Fix: "run agentdeck config check to try again now; if it stays so, restart AgentDeck from this shell"}}
			}
		}
		return []Finding{{Subject: h.Name, Level: OK, Detail: "answers"}}
	})
}

func checkPush(ctx context.Context, in *inputs) []Finding {
	if in.testPush && len(in.settings.Push) == 0 {
		return one(Fault, "there is no target to test", "add a [push.NAME] table to the config")
	}
	return inParallel(slices.Sorted(maps.Keys(in.settings.Push)), func(name string) []Finding {
		if f := in.unapproved("push.", name); f != nil {
			return f
		}
		if !in.testPush {
			return []Finding{{Subject: name, Level: OK, Detail: "on, after " + in.settings.Push[name].Wait().String() + "; doctor --test-push tries it"}}
		}
		if err := push.Test(ctx, in.settings.Push[name]); err != nil {
			return []Finding{{Subject: name, Level: Fault, Detail: err.Error(), Fix: "correct push." + name + " in the config; a token_env must be set here and for the app"}}
		}
		return []Finding{{Subject: name, Level: OK, Detail: "a test was sent"}}
	})
}

// unapproved returns the finding for a setting that doctor may not act on, or nil.
func (in *inputs) unapproved(table, name string) []Finding {
	switch {
	case in.waitingErr != nil:
		return []Finding{{Subject: name, Level: Warning, Detail: "not tried, since its approval is not known: " + in.waitingErr.Error()}}
	case slices.ContainsFunc(in.waiting, func(c protocol.ConfigChange) bool { return c.Key == table+name }):
		return []Finding{{Subject: name, Level: Warning, Detail: "not tried, since it waits for approval", Fix: "run agentdeck config apply"}}
	}
	return nil
}
