package notify

import (
	"context"
	"log/slog"
	"runtime"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
)

// Check says why no notification can show. This system always has a notifier.
func Check() error { return nil }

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
