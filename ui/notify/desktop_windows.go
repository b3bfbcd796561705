package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows/registry"
)

// Check says why no notification can show.
func Check() error {
	if err := findToastManager(); err != nil {
		return fmt.Errorf("this Windows has no notifications: %w", err)
	}
	settings := `Software\Microsoft\Windows\CurrentVersion\`
	if isOff(settings+"PushNotifications", "ToastEnabled") || isOff(settings+`Notifications\Settings\`+appName, "Enabled") {
		return errors.New("notifications are turned off in Windows' settings")
	}
	return nil
}

func findToastManager() error {
	runtime.LockOSThread() // COM is set up for a thread
	defer runtime.UnlockOSThread()
	const multithreaded = 1
	if err := ole.RoInitialize(multithreaded); err == nil { // or it is set up already
		defer ole.CoUninitialize()
	}
	factory, err := ole.RoGetActivationFactory("Windows.UI.Notifications.ToastNotificationManager", ole.IID_IInspectable)
	if err != nil {
		return err
	}
	factory.Release()
	return nil
}

func isOff(path, name string) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	value, _, err := key.GetIntegerValue(name)
	return err == nil && value == 0
}

// closeWithin is how long the last toasts may take to go out.
const closeWithin = 2 * time.Second

// toasts can be clicked, but neither replaced nor withdrawn.
type toasts struct {
	queue  chan notice
	closed chan struct{} // closed once COM has let go of us
}

func openDesktop(on events, log *slog.Logger) desktop {
	const activator = "{6B1F0C52-7A3E-4D19-9C84-A9E27D5B30F6}"
	if err := wintoast.SetAppData(wintoast.AppData{AppID: appName, GUID: activator}); err != nil {
		log.Warn("cannot register for notifications", "error", err)
	}
	wintoast.SetActivationCallback(func(_, session string, _ []wintoast.UserData) { go on.clicked(session, "") })
	t := toasts{queue: make(chan notice, maxUnsent), closed: make(chan struct{})}
	go t.push(log)
	return t
}

// push sends each toast, and then takes down the COM that the first one set up on this thread.
// Otherwise COM would call back into Go while the process exits, which crashes it and leaves it hanging.
func (t toasts) push(log *slog.Logger) {
	defer close(t.closed)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer ole.CoUninitialize()
	for n := range t.queue {
		// With no option, Push never falls back on PowerShell.
		if err := wintoast.Push(toastXML(n)); err != nil {
			log.Warn("notify", "session", n.session, "error", err)
		}
	}
}

func (t toasts) show(_ context.Context, n notice) error {
	if n.revision {
		return nil
	}
	select {
	case t.queue <- n:
		return nil
	default:
		return errHung
	}
}

func (toasts) withdraw(context.Context, int) {}

func (t toasts) close() {
	close(t.queue)
	select {
	case <-t.closed:
	case <-time.After(closeWithin):
	}
}
