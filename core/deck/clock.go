package deck

import "time"

// Shift moves the model's times along with a clock that was set, so that no guard outlasts its moment.
func (m Model) Shift(by time.Duration) Model {
	times := []*time.Time{&m.shownAt, &m.lastMotion, &m.lastIntent, &m.guardUntil, &m.button4OffUntil, &m.button4StaleUntil, &m.notice.until}
	for i := range m.buttons {
		times = append(times, &m.buttons[i].at)
	}
	for _, t := range times {
		if !t.IsZero() {
			*t = t.Add(by)
		}
	}
	return m
}
