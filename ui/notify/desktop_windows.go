package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"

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
	_ = ole.RoInitialize(multithreaded) // it may be set up already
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

// toasts can be clicked, but neither replaced nor withdrawn.
type toasts chan notice

func openDesktop(on events, log *slog.Logger) desktop {
	const activator = "{6B1F0C52-7A3E-4D19-9C84-A9E27D5B30F6}"
	if err := wintoast.SetAppData(wintoast.AppData{AppID: appName, GUID: activator}); err != nil {
		log.Warn("cannot register for notifications", "error", err)
	}
	wintoast.SetActivationCallback(func(_, session string, _ []wintoast.UserData) { go on.clicked(session, "") })
	queue := make(toasts, maxUnsent)
	go func() {
		runtime.LockOSThread() // COM is set up on the first thread that pushes
		for n := range queue {
			// With no option, Push never falls back on PowerShell.
			if err := wintoast.Push(toastXML(n)); err != nil {
				log.Warn("notify", "session", n.session, "error", err)
			}
		}
	}()
	return queue
}

func (t toasts) show(_ context.Context, n notice) error {
	if n.revision {
		return nil
	}
	select {
	case t <- n:
		return nil
	default:
		return errHung
	}
}

func (toasts) withdraw(context.Context, int) {}

func (t toasts) close() { close(t) }
