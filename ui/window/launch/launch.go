//go:build !darwin || cgo

// Package launch has the window's pages New and Resume. Both end with the agent's terminal in front.
package launch

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

// How long, and how often, an agent that is slow to be listed is looked for.
const (
	listedWithin = 20 * time.Second
	lookEvery    = 250 * time.Millisecond
)

// Start carries out a New or a Resume, and brings its terminal to the front, even if the screen is left meanwhile.
// It tells done of the outcome, or once the screen has been left, shows a failure itself.
func Start(env *kit.Env, in session.Intent, done func(error)) {
	lasting := env.Lasting()
	before := env.Status.Snapshot
	work := func(ctx context.Context) (session.Result, error) { return env.Client.Do(ctx, in) }
	kit.Go(lasting, work, func(result session.Result, err error) {
		switch {
		case !env.Left():
			done(err)
		case err != nil:
			env.Fail(err)
		}
		if err != nil {
			return
		}
		env.Say(env.Error(result.Message))
		if result.Session != "" {
			goTo(lasting, result.Session)
			return
		}
		goToWhenListed(lasting, before, env.Now().Add(listedWithin))
	})
}

// Reopen is [Start] for a button that resumes one conversation in SAFE. It shows how that goes, and then calls done.
func Reopen(env *kit.Env, want session.Launch, done func()) {
	env.Say(env.Tr("Resuming…"))
	Start(env, session.Intent{Op: session.OpResume, Launch: want}, func(err error) {
		if err != nil {
			env.Fail(err)
		}
		done()
	})
}

// goTo says what stood in the way, if it reaches no window.
func goTo(env *kit.Env, id string) {
	env.Do(session.Intent{Op: session.OpFocus, Target: id}, func(result session.Result) {
		if result.Reached != session.ReachedWindow && !result.Message.IsZero() {
			env.Say(env.Error(result.Message))
		}
	})
}

func goToWhenListed(env *kit.Env, before session.Snapshot, deadline time.Time) {
	i := slices.IndexFunc(env.Status.Sessions, func(s session.Session) bool { return s.Task == "" && before.Find(s.ID) == nil })
	if i >= 0 {
		goTo(env, env.Status.Sessions[i].ID)
		return
	}
	if env.Now().Before(deadline) {
		env.After(lookEvery, func() { goToWhenListed(env, before, deadline) })
	}
}
