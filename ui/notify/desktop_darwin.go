package notify

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"agentdeck/ui/cocoa"
)

// The values of UNAuthorizationOptions and UNNotificationPresentationOptions.
const (
	allowSound, allowAlert                  uint = 1 << 1, 1 << 2
	withSound, inNotificationList, asBanner uint = 1 << 1, 1 << 3, 1 << 4
)

// settingsWithin is how long the system may take to say whether notifications are allowed.
const settingsWithin = 2 * time.Second

// Check says why no notification of AgentDeck's own can show.
func Check() error {
	if !inBundle() {
		if linkedIntoBundle() { // the app that shows them is in it, and only that can ask
			return nil
		}
		return errors.New("outside AgentDeck.app, they come in another app's name and cannot be clicked")
	}
	const denied = 1
	status := make(chan int, 1)
	answer := objc.NewBlock(func(_ objc.Block, settings objc.ID) {
		status <- objc.Send[int](settings, objc.RegisterName("authorizationStatus"))
	})
	defer answer.Release()
	cocoa.WithPool(func() { cocoa.Send(currentCenter(), "getNotificationSettingsWithCompletionHandler:", answer) })
	select {
	case got := <-status:
		if got == denied {
			return errors.New("they are turned off for AgentDeck")
		}
		return nil
	case <-time.After(settingsWithin):
		return errHung
	}
}

// inBundle must hold before the centre is asked for, which aborts any other process.
func inBundle() (in bool) {
	if cocoa.Load("Foundation") != nil || cocoa.Load("UserNotifications") != nil {
		return false
	}
	cocoa.WithPool(func() {
		bundle := cocoa.Send(cocoa.Class("NSBundle"), "mainBundle")
		in = cocoa.Send(bundle, "bundleIdentifier") != 0 && strings.HasSuffix(cocoa.Text(cocoa.Send(bundle, "bundlePath")), ".app")
	})
	return in
}

func linkedIntoBundle() bool {
	own, _ := os.Executable()             // no file is in no bundle
	file, _ := filepath.EvalSymlinks(own) // likewise
	return strings.Contains(file, ".app/Contents/MacOS/")
}

func currentCenter() objc.ID {
	return cocoa.Send(cocoa.Class("UNUserNotificationCenter"), "currentNotificationCenter")
}

// center is UNUserNotificationCenter. A notification's identifier is its slot.
type center struct {
	id objc.ID

	mu       sync.Mutex        // guards sessions
	sessions map[string]string // by the identifier of the notification that shows
}

// openDesktop falls back on notifications without a click outside the app bundle.
func openDesktop(on events, log *slog.Logger) desktop {
	if !inBundle() {
		return newToaster(log)
	}
	c := &center{id: currentCenter(), sessions: map[string]string{}}
	delegate, err := objc.RegisterClass("AgentDeckNotifications", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, response objc.ID, done unsafe.Pointer) {
			if session, ok := c.sessionOf(response); ok {
				go on.clicked(session, "")
			}
			callBlock(done, 0)
		},
	}, {
		Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, _ objc.ID, done unsafe.Pointer) {
			callBlock(done, withSound|inNotificationList|asBanner)
		},
	}})
	if err != nil {
		return newToaster(log)
	}
	cocoa.Send(c.id, "setDelegate:", cocoa.Send(objc.ID(delegate), "new"))
	answer := objc.NewBlock(func(_ objc.Block, granted bool, _ objc.ID) {
		if !granted {
			log.Warn("notifications are not allowed; see System Settings > Notifications")
		}
	})
	cocoa.WithPool(func() {
		cocoa.Send(c.id, "requestAuthorizationWithOptions:completionHandler:", allowSound|allowAlert, answer)
	})
	return c
}

// callBlock calls a block of the system's that takes one number, or nothing. [objc.Block.Invoke] calls only those made in Go.
func callBlock(block unsafe.Pointer, argument uint) {
	type header struct {
		class           uintptr
		flags, reserved int32
		invoke          uintptr
	}
	purego.SyscallN((*header)(block).invoke, uintptr(block), uintptr(argument))
}

func (c *center) sessionOf(response objc.ID) (session string, shown bool) {
	request := cocoa.Send(cocoa.Send(response, "notification"), "request")
	c.mu.Lock()
	defer c.mu.Unlock()
	session, shown = c.sessions[cocoa.Text(cocoa.Send(request, "identifier"))]
	return session, shown
}

// show only redirects the click for a revision, since to deliver it would show a banner again.
func (c *center) show(_ context.Context, n notice) error {
	if !n.revision {
		cocoa.WithPool(func() { c.deliver(n) })
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[strconv.Itoa(n.slot)] = n.session
	return nil
}

// deliver replaces any notification in the same slot.
func (c *center) deliver(n notice) {
	content := cocoa.Send(cocoa.Send(cocoa.Class("UNMutableNotificationContent"), "new"), "autorelease")
	cocoa.Send(content, "setTitle:", cocoa.String(n.summary))
	cocoa.Send(content, "setBody:", cocoa.String(n.body))
	if n.sound {
		cocoa.Send(content, "setSound:", cocoa.Send(cocoa.Class("UNNotificationSound"), "defaultSound"))
	}
	const none objc.ID = 0
	request := cocoa.Send(cocoa.Class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", cocoa.String(strconv.Itoa(n.slot)), content, none)
	cocoa.Send(c.id, "addNotificationRequest:withCompletionHandler:", request, none)
}

func (c *center) withdraw(_ context.Context, slot int) {
	cocoa.WithPool(func() {
		identifiers := cocoa.Send(cocoa.Class("NSArray"), "arrayWithObject:", cocoa.String(strconv.Itoa(slot)))
		cocoa.Send(c.id, "removeDeliveredNotificationsWithIdentifiers:", identifiers)
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sessions, strconv.Itoa(slot))
}

func (c *center) close() { cocoa.Send(c.id, "setDelegate:", objc.ID(0)) }
