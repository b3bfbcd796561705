//go:build !darwin || cgo

package tray

import (
	"context"
	"log/slog"
	"reflect"
	"slices"

	"fyne.io/systray"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/ui/icon"
	"agentdeck/ui/menu"
	"agentdeck/ui/text"
)

// Run keeps the tray up to date until ctx or the deck ends. It must be called
// on the main goroutine, and only once. Where [Check] fails it still waits, and
// a tray host that starts later gets the icon. Unless windowed, the menu offers no window.
func Run(ctx context.Context, d deck.Deck, windowed bool) error {
	t := &tray{deck: d, windowed: windowed}
	var err error
	serve(func(alive func() bool) {
		for status, followErr := range d.Follow(ctx) {
			if ctx.Err() != nil {
				return
			}
			err = followErr
			if err == nil && alive() {
				t.show(ctx, &status.Snapshot)
			}
		}
	})
	return err
}

type tray struct {
	deck     deck.Deck
	windowed bool

	state   session.State
	blocked int
	tooltip string
	menu    []menu.Item
	items   []*systray.MenuItem // one for each of menu; nil for a separator
}

// show changes only what differs, since hosts flicker and leak on each update.
func (t *tray) show(ctx context.Context, s *session.Snapshot) {
	state := text.State(s)
	blocked := s.Blocked()
	if state != t.state || blocked != t.blocked {
		t.state = state
		t.blocked = blocked
		systray.SetIcon(encode(icon.Draw(state, blocked)))
	}
	// It quotes no title, since some hosts read a tooltip as markup.
	if tooltip := "AgentDeck: " + text.Counts(s); tooltip != t.tooltip {
		t.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
	// An item never changes its meaning, so a click on a menu that is out of date goes nowhere wrong.
	next := menu.Of(s, t.windowed)
	if !slices.EqualFunc(next, t.menu, sameMeaning) {
		t.rebuild(ctx, next)
	} else {
		for i, it := range next {
			if it.Label != t.menu[i].Label {
				t.items[i].SetTitle(literal(it.Label))
			}
		}
	}
	t.menu = next
}

func sameMeaning(a, b menu.Item) bool {
	if a.Label != "" && b.Label != "" {
		a.Label = b.Label
	}
	return reflect.DeepEqual(a, b)
}

func (t *tray) rebuild(ctx context.Context, items []menu.Item) {
	systray.ResetMenu() // closes each item's ClickedCh
	t.items = make([]*systray.MenuItem, len(items))
	for i, it := range items {
		if it.Label == "" {
			systray.AddSeparator()
		} else {
			t.items[i] = t.add(ctx, it, systray.AddMenuItem, systray.AddMenuItemCheckbox)
		}
	}
}

// add puts an item in a menu, through that menu's two ways to add one.
func (t *tray) add(ctx context.Context, it menu.Item,
	plain func(label, tip string) *systray.MenuItem, checkbox func(label, tip string, checked bool) *systray.MenuItem,
) (item *systray.MenuItem) {
	if it.Checkable {
		item = checkbox(literal(it.Label), "", it.Checked)
	} else {
		item = plain(literal(it.Label), "")
	}
	for _, child := range it.Items {
		t.add(ctx, child, item.AddSubMenuItem, item.AddSubMenuItemCheckbox)
	}
	switch {
	case it.Intent.Op != "":
		go func() {
			for range item.ClickedCh {
				if _, err := t.deck.Do(ctx, it.Intent); err != nil {
					slog.Warn("tray", "op", it.Intent.Op, "session", it.Intent.Target, "error", err)
				}
			}
		}()
	case it.Items == nil:
		item.Disable()
	}
	return item
}
