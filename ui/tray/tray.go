//go:build !darwin || cgo

package tray

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"fyne.io/systray"

	"agentdeck/core/deck"
	"agentdeck/core/language"
	"agentdeck/core/session"
	"agentdeck/ui/icon"
	"agentdeck/ui/menu"
	"agentdeck/ui/text"
	"agentdeck/ui/words"
	"agentdeck/ui/zone"
)

// Run keeps the tray up to date until ctx or the deck ends. It must be called
// on the main goroutine, and only once. Where [Check] fails it still waits, and
// a tray host that starts later gets the icon. Unless windowed, the menu offers no window.
func Run(ctx context.Context, d deck.Deck, windowed bool) error {
	t := &tray{deck: d, windowed: windowed}
	var err error
	serve(func(update func(change func())) {
		err = t.follow(ctx, update)
	})
	return err
}

// follow shows each status, and the last again whenever a wait in its menu has grown by a minute.
func (t *tray) follow(ctx context.Context, update func(change func())) error {
	snapshots := make(chan session.Snapshot)
	var failure error // set before snapshots is closed
	go func() {
		defer close(snapshots)
		for status, err := range t.deck.Follow(ctx) {
			if ctx.Err() != nil {
				return
			}
			failure = err
			if err == nil {
				snapshots <- status.Snapshot
			}
		}
	}()
	var latest session.Snapshot
	var grown <-chan time.Time
	for {
		select {
		case s, open := <-snapshots:
			if !open {
				return failure
			}
			latest = s
		case <-grown:
		}
		update(func() { t.show(ctx, &latest) })
		grown = nil
		if next := menu.NextChange(&latest, time.Now()); !next.IsZero() {
			grown = time.After(time.Until(next))
		}
	}
}

type tray struct {
	deck     deck.Deck
	windowed bool

	look    icon.Look
	tooltip string
	menu    []menu.Item
	items   []*systray.MenuItem // one for each of menu; nil for a separator
}

// show changes only what differs, since hosts flicker and leak on each update.
func (t *tray) show(ctx context.Context, s *session.Snapshot) {
	if look := (icon.Look{State: text.State(s), Blocked: s.Blocked(), Paused: !s.Prefs.PausedUntil.IsZero()}); look != t.look {
		t.look = look
		systray.SetIcon(encode(icon.Tray(look)))
	}
	if tooltip := tooltipOf(s); tooltip != t.tooltip {
		t.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
	// An item never changes its meaning, so a click on a menu that is out of date goes nowhere wrong.
	next := menu.Of(s, t.windowed, zone.Now())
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

// tooltipOf quotes no title, since some hosts read a tooltip as markup.
func tooltipOf(s *session.Snapshot) string {
	l := language.Of(s.Prefs)
	tooltip := "AgentDeck: " + words.Counts(l, s)
	if s.Prefs.PausedUntil.IsZero() {
		return tooltip
	}
	return words.Join(tooltip, l.Tr("Notifications paused until {time}", words.Clock(l, s.Prefs.PausedUntil, zone.Now())))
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
