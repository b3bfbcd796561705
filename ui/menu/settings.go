package menu

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

func settings(s *session.Snapshot, windowed bool) []Item {
	p := s.Prefs
	hours := []string{prefs.Off, "22:00-08:00", "18:00-09:00"}
	if p.QuietHours != "" && !slices.Contains(hours, p.QuietHours) {
		hours = append(hours, p.QuietHours)
	}
	items := []Item{pause(p), kinds(p), oneOf("Quiet hours", "quiet_hours", p.QuietHours, hours, capital)}
	if windowed {
		var scales []int
		for scale := prefs.MinScale; scale <= prefs.MaxScale; scale++ {
			scales = append(scales, scale)
		}
		items = append(items,
			oneOf("Window size", "scale", p.Scale, scales, func(n int) string { return fmt.Sprint(n, "×") }),
			oneOf("Display colour", "color", p.Color, prefs.Colors(), capital),
			toggle("Keep on top", "on_top", p.OnTop))
	}
	items = append(items, toggle("Sound", "sound", p.Sound))
	if !s.Demo {
		items = append(items,
			toggle("Keep awake while agents run", "keep_awake", p.KeepAwake),
			toggle("Start at login", "start_at_login", p.StartAtLogin))
	}
	if len(p.Overridden) > 0 {
		label := "Reset to config: " + strings.Join(p.Overridden, ", ")
		items = append(items, Item{Label: shorten(label, 34), Intent: session.Intent{Op: session.OpResetPrefs}})
	}
	return items
}

func pause(p prefs.Prefs) Item {
	lasting := func(label string, length time.Duration) Item {
		return Item{Label: label, Intent: session.Intent{Op: session.OpPause, Duration: length}}
	}
	group := Item{Label: "Pause notifications", Items: []Item{
		lasting("15 minutes", 15*time.Minute),
		lasting("1 hour", time.Hour),
		{Label: "Until tomorrow", Intent: session.Intent{Op: session.OpPause, UntilTomorrow: true}},
	}}
	if !p.PausedUntil.IsZero() {
		group.Label = "Paused until " + p.PausedUntil.Format("15:04")
		group.Items = append(group.Items, lasting("Resume", 0))
	}
	return group
}

func kinds(p prefs.Prefs) Item {
	group := Item{Label: "Notify on"}
	for _, kind := range prefs.Kinds() {
		toggled := slices.DeleteFunc(prefs.Kinds(), func(k string) bool { return slices.Contains(p.Notify, k) == (k == kind) })
		label := capital(strings.TrimPrefix(kind, "needs_"))
		group.Items = append(group.Items, check(label, slices.Contains(p.Notify, kind), "notify", toggled))
	}
	return group
}

func oneOf[T comparable](label, key string, now T, values []T, name func(T) string) Item {
	group := Item{Label: label}
	for _, v := range values {
		group.Items = append(group.Items, check(name(v), v == now, key, v))
	}
	return group
}

func toggle(label, key string, on bool) Item { return check(label, on, key, !on) }

func check(label string, checked bool, key string, value any) Item {
	return Item{Label: label, Intent: session.Prefer(key, value), Checkable: true, Checked: checked}
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
