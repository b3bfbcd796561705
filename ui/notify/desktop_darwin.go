package notify

import (
	"context"
	"log/slog"
	"runtime"
	"strconv"
	"sync"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Check says why no notification can show. This system always has a notifier.
func Check() error { return nil }

// center is NSUserNotificationCenter. Its successor aborts a process outside a bundle, and refuses an unsigned one.
type center struct {
	id objc.ID

	mu       sync.Mutex        // guards sessions
	sessions map[string]string // by the identifier of the notification that shows
}

// openDesktop falls back on notifications without a click outside the app bundle.
func openDesktop(on events, log *slog.Logger) desktop {
	_, err := purego.Dlopen("/System/Library/Frameworks/Foundation.framework/Foundation", purego.RTLD_GLOBAL|purego.RTLD_LAZY)
	if err != nil || send(send(class("NSBundle"), "mainBundle"), "bundleIdentifier") == 0 {
		return newToaster(log)
	}
	c := &center{id: send(class("NSUserNotificationCenter"), "defaultUserNotificationCenter"), sessions: map[string]string{}}
	delegate, err := objc.RegisterClass("AgentDeckNotifications", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: objc.RegisterName("userNotificationCenter:didActivateNotification:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, notification objc.ID) {
			identifier := objc.Send[string](send(notification, "identifier"), objc.RegisterName("UTF8String"))
			c.mu.Lock()
			defer c.mu.Unlock()
			if session, ok := c.sessions[identifier]; ok {
				go on.clicked(session, "")
			}
		},
	}, {
		Cmd: objc.RegisterName("userNotificationCenter:shouldPresentNotification:"),
		Fn:  func(objc.ID, objc.SEL, objc.ID, objc.ID) bool { return true },
	}})
	if err != nil || c.id == 0 {
		return newToaster(log)
	}
	send(c.id, "setDelegate:", send(objc.ID(delegate), "new"))
	return c
}

// show only redirects the click for a revision, since to deliver it would ring again.
func (c *center) show(ctx context.Context, n notice) error {
	if !n.revision {
		c.withdraw(ctx, n.slot)
		c.tell("deliverNotification:", n)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[strconv.Itoa(n.slot)] = n.session
	return nil
}

func (c *center) withdraw(_ context.Context, slot int) {
	c.tell("removeDeliveredNotification:", notice{slot: slot})
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sessions, strconv.Itoa(slot))
}

func (c *center) close() { send(c.id, "setDelegate:", objc.ID(0)) }

// tell sends the centre a notification, which it knows by the identifier.
func (c *center) tell(selector string, n notice) {
	runtime.LockOSThread() // a pool is its thread's
	defer runtime.UnlockOSThread()
	defer send(send(class("NSAutoreleasePool"), "new"), "drain")
	notification := send(send(class("NSUserNotification"), "new"), "autorelease")
	set := func(setter, text string) {
		send(notification, setter, send(class("NSString"), "stringWithUTF8String:", text))
	}
	set("setIdentifier:", strconv.Itoa(n.slot))
	set("setTitle:", n.summary)
	set("setInformativeText:", n.body)
	if n.sound {
		set("setSoundName:", "DefaultSoundName")
	}
	send(c.id, selector, notification)
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(to objc.ID, selector string, args ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), args...)
}
