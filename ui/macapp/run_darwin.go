package macapp

import (
	"context"
	"slices"

	"github.com/ebitengine/purego/objc"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/ui/cocoa"
)

// Run keeps App Nap off while there are agents, and calls reopened when the person opens the app again. It returns when ctx or the deck ends.
func Run(ctx context.Context, d deck.Follower, reopened func()) {
	if cocoa.Load("Foundation") != nil {
		return
	}
	takeReopenEvents(reopened)
	var activity objc.ID
	for status, err := range d.Follow(ctx) {
		watching := err == nil && slices.ContainsFunc(status.Sessions, func(s session.Session) bool { return !s.Ended })
		switch {
		case watching && activity == 0:
			activity = beginActivity()
		case !watching && activity != 0:
			endActivity(activity)
			activity = 0
		}
	}
	if activity != 0 {
		endActivity(activity)
	}
}

func processInfo() objc.ID { return cocoa.Send(cocoa.Class("NSProcessInfo"), "processInfo") }

// beginActivity keeps the system from slowing our timers, by which every file and pane is read here. The machine may still sleep.
func beginActivity() (activity objc.ID) {
	const userInitiatedAllowingIdleSystemSleep uint64 = 0x00EFFFFF
	cocoa.WithPool(func() {
		begun := cocoa.Send(processInfo(), "beginActivityWithOptions:reason:", userInitiatedAllowingIdleSystemSleep, cocoa.String("Watching agents"))
		activity = cocoa.Send(begun, "retain")
	})
	return activity
}

func endActivity(activity objc.ID) {
	cocoa.Send(processInfo(), "endActivity:", activity)
	cocoa.Send(activity, "release")
}

// takeReopenEvents handles the Apple event that the system sends in place of starting a running app again.
// AppKit sets its own handler as it starts, so ours is set on the main thread, whose loop runs only after that.
func takeReopenEvents(reopened func()) {
	const coreEvents, reopenApplication uint32 = 'a'<<24 | 'e'<<16 | 'v'<<8 | 't', 'r'<<24 | 'a'<<16 | 'p'<<8 | 'p'
	install, reopen := objc.RegisterName("install"), objc.RegisterName("reopen:reply:")
	class, err := objc.RegisterClass("AgentDeckReopener", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: install,
		Fn: func(self objc.ID, _ objc.SEL) {
			events := cocoa.Send(cocoa.Class("NSAppleEventManager"), "sharedAppleEventManager")
			cocoa.Send(events, "setEventHandler:andSelector:forEventClass:andEventID:", self, reopen, coreEvents, reopenApplication)
		},
	}, {
		Cmd: reopen,
		Fn:  func(objc.ID, objc.SEL, objc.ID, objc.ID) { reopened() },
	}})
	if err != nil { // the menu has Show window too
		return
	}
	cocoa.WithPool(func() {
		cocoa.Send(cocoa.Send(objc.ID(class), "new"), "performSelectorOnMainThread:withObject:waitUntilDone:", install, objc.ID(0), false)
	})
}
