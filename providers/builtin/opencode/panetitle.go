package opencode

import (
	"cmp"
	"context"
	"strings"
	"time"

	"agentdeck/providers/provider"
)

const (
	// homeTitle is the pane's title on the home screen, and for a conversation that has no title yet.
	homeTitle = "OpenCode"
	// titlePrefix starts the pane's title for a conversation that has one.
	titlePrefix = "OC | "
)

// titleDelay is how long after a watch begins the pane's title may arrive.
const titleDelay = time.Second

// paneTitle follows the pane's title, which tells what conversation is on screen.
type paneTitle struct {
	// title has been the pane's since titledAt, and the one of OpenCode's before it since leftAt.
	title            string
	titledAt, leftAt time.Time
	// erasedAt is set while the pane no longer has that title. Ctrl-Z clears it, and fg does not set it again.
	erasedAt time.Time
}

func setByOpenCode(title string) bool {
	return title == homeTitle || strings.HasPrefix(title, titlePrefix)
}

// noteTitle dates a change of the pane's title.
func (p *paneTitle) noteTitle(title string, now time.Time) {
	p.titledAt = cmp.Or(p.titledAt, now)
	p.leftAt = cmp.Or(p.leftAt, now)
	if setByOpenCode(p.title) && !setByOpenCode(title) {
		p.erasedAt = cmp.Or(p.erasedAt, now)
		return
	}
	p.erasedAt = time.Time{}
	if title == p.title {
		return
	}
	p.leftAt = now
	if setByOpenCode(p.title) {
		p.leftAt = p.titledAt
	}
	p.title = title
	p.titledAt = now
}

// awaitsTitle reports whether the pane's title may be yet to arrive, as it does a moment after the watch begins.
func (p *paneTitle) awaitsTitle(now time.Time) bool {
	return p.title == "" && provider.Upcoming(p.titleDue(), now)
}

func (p *paneTitle) titleDue() time.Time { return p.titledAt.Add(titleDelay) }

// firstTitle reports whether the pane has had no other title of OpenCode's while it was watched.
func (p *paneTitle) firstTitle() bool { return p.leftAt.Equal(p.titledAt) }

// erased reports whether the pane has lost OpenCode's title. It may have been turned off, so a later prompt overrules it.
func (p *paneTitle) erased() bool { return !p.erasedAt.IsZero() }

// titleRelay passes a pane's titles on, and gives each new reader the latest first.
type titleRelay struct {
	from   <-chan string
	latest string
}

func (r *titleRelay) run(ctx context.Context, to chan<- string) {
	var pending chan<- string
	if r.latest != "" {
		pending = to
	}
	for {
		select {
		case <-ctx.Done():
			return
		case r.latest = <-r.from:
			pending = to
		case pending <- r.latest:
			pending = nil
		}
	}
}
