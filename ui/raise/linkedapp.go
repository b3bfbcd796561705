package raise

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// linkedApp is a CLI's desktop app, or the web page of its Remote Control. Either opens a conversation by a link.
type linkedApp struct{}

func (linkedApp) shows(t session.Terminal) bool {
	return t.App == session.DesktopApp || t.App == session.RemoteControl
}

func (linkedApp) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	if t.Link == "" {
		return selection{}, message.New("app_has_no_link", "the app offers no way to pick a conversation")
	}
	if err := openLink(ctx, t.Link); err != nil {
		return selection{}, err
	}
	return selection{windowless: t.App == session.RemoteControl}, nil
}
