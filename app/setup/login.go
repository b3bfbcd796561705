package setup

import (
	"context"
	"os"
	"runtime"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentdeck/app/client"
	"agentdeck/app/integration"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/login"
)

func hasDesktop() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// planLogin plans to turn start at login on or off.
func planLogin(s integration.Setup, on bool) Piece {
	piece := Piece{Kind: Login, Name: string(Login), Gives: message.Phrase("AgentDeck in the tray as soon as you log in"), State: Missing}
	place, content, err := login.Entry(s.Program)
	if err != nil {
		piece.State = Unusable
		piece.Problem = err.Error()
		return piece
	}
	piece.File = place
	stored := login.Stored()
	startsThisCopy := stored == content || strings.Contains(stored, s.Program) // the person may have added flags
	switch {
	case login.Enabled() && startsThisCopy:
		piece.State = Installed
	case login.Enabled():
		piece.State = Outdated
	}
	piece.goal = Installed
	piece.change = func(ctx context.Context) error { return setLogin(ctx, s, on) }
	switch {
	case !on:
		piece.goal = Missing
		piece.Diff = udiff.Unified(place, os.DevNull, stored, "")
	case piece.State == Installed:
		piece.change = func(context.Context) error { return nil }
	case stored == "":
		piece.Diff = udiff.Unified(os.DevNull, place, "", content)
	default: // on Windows, an entry that is turned off reads the same, so all of it is shown
		piece.Diff = udiff.Unified(place, place, "", content)
	}
	return piece
}

// setLogin tells a running AgentDeck first, so that its menu agrees. That may be another copy, so this one then writes the entry itself.
func setLogin(ctx context.Context, s integration.Setup, on bool) error {
	_, err := client.New(s.Paths).Do(ctx, session.Prefer("start_at_login", on))
	if protocol.IsDenied(err) {
		return err
	}
	return login.Set(on, s.Program)
}
