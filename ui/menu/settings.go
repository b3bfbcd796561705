package menu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/ui/words"
)

func (b builder) settings() []Item {
	s := b.snapshot
	p := s.Prefs
	hours := []string{prefs.Off, "22:00-08:00", "18:00-09:00"}
	if p.QuietHours != "" && !slices.Contains(hours, p.QuietHours) {
		hours = append(hours, p.QuietHours)
	}
	items := []Item{b.pause(p), b.kinds(p), oneOf(b.Tr("Quiet hours"), "quiet_hours", p.QuietHours, hours, b.name)}
	if b.windowed {
		var scales []int
		for scale := prefs.MinScale; scale <= prefs.MaxScale; scale++ {
			scales = append(scales, scale)
		}
		items = append(items,
			oneOf(b.Tr("Display size"), "scale", p.Scale, scales, func(n int) string { return fmt.Sprint(n, "×") }),
			oneOf(b.Tr("Display colour"), "color", p.Color, prefs.Colors(), b.name),
			toggle(b.Tr("Keep on top"), "on_top", p.OnTop))
	}
	items = append(items, toggle(b.Tr("Sound"), "sound", p.Sound))
	if !s.Demo {
		items = append(items,
			toggle(b.Tr("Keep awake while agents run"), "keep_awake", p.KeepAwake),
			toggle(b.Tr("Start at login"), "start_at_login", p.StartAtLogin))
	}
	if len(p.Overridden) > 0 {
		label := b.Tr("Reset to config: {keys}", strings.Join(p.Overridden, ", "))
		items = append(items, Item{Label: words.Shorten(label, 34), Intent: session.Intent{Op: session.OpResetPrefs}})
	}
	return items
}

func (b builder) pause(p prefs.Prefs) Item {
	lasting := func(label string, length time.Duration) Item {
		return Item{Label: label, Intent: session.Intent{Op: session.OpPause, Duration: length}}
	}
	group := Item{Label: b.Tr("Pause notifications"), Items: []Item{
		lasting(b.Tr("15 minutes"), 15*time.Minute),
		lasting(b.Tr("1 hour"), time.Hour),
		{Label: b.Tr("Until tomorrow"), Intent: session.Intent{Op: session.OpPause, UntilTomorrow: true}},
	}}
	if !p.PausedUntil.IsZero() {
		group.Label = b.Tr("Paused until {time}", p.PausedUntil.In(b.now.Location()).Format("15:04"))
		group.Items = append(group.Items, lasting(b.Tr("End the pause"), 0))
	}
	return group
}

func (b builder) kinds(p prefs.Prefs) Item {
	group := Item{Label: b.Tr("Notify on")}
	for _, kind := range prefs.Kinds() {
		on := slices.Contains(p.Notify, kind)
		offAfterClick := func(k string) bool {
			if k == kind {
				return on
			}
			return !slices.Contains(p.Notify, k)
		}
		afterClick := slices.DeleteFunc(prefs.Kinds(), offAfterClick)
		group.Items = append(group.Items, check(b.name(kind), on, "notify", afterClick))
	}
	return group
}

func oneOf[T comparable](label, key string, current T, values []T, name func(T) string) Item {
	group := Item{Label: label}
	for _, v := range values {
		group.Items = append(group.Items, check(name(v), v == current, key, v))
	}
	return group
}

func toggle(label, key string, on bool) Item { return check(label, on, key, !on) }

func check(label string, checked bool, key string, value any) Item {
	return Item{Label: label, Intent: session.Prefer(key, value), Checkable: true, Checked: checked}
}

// name puts a preference's value into words.
func (b builder) name(value string) string {
	return cmp.Or(map[string]string{
		prefs.Off: b.Tr("Off"),
		"white":   b.Tr("White"), "blue": b.Tr("Blue"), "amber": b.Tr("Amber"), "green": b.Tr("Green"),
		"needs_approval": b.Tr("Needs approval"), "needs_input": b.Tr("Needs input"),
		"error": b.Tr("Error"), "done": b.Tr("Done"), prefs.Quiet: b.Tr("Quiet"),
	}[value], value)
}
