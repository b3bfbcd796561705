package run

import (
	"slices"
	"strings"
	"time"

	"agentdeck/providers/terminal/relay/wire"
)

// A program reports its status as ESC ] 7501 ; state=blocked:kind=permission ESC \.
const (
	statusCommand = 7501
	statusPrefix  = "\x1b]7501;"
)

// maxApp bounds the name that a program gives itself.
const maxApp = 32

// nextStatus returns the status after a report. Its message and title are free text, and are not kept.
func nextStatus(last wire.Status, report string, now time.Time) wire.Status {
	fields := map[string]string{}
	_, pairs, _ := strings.Cut(report, ";")
	for pair := range strings.SplitSeq(pairs, ":") {
		key, value, _ := strings.Cut(pair, "=")
		fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	next := wire.Status{State: fields["state"], App: fields["app"], Since: now}
	if len(next.App) > maxApp {
		next.App = ""
	}
	if next.State == "clear" {
		return wire.Status{}
	}
	if !slices.Contains([]string{"idle", "working", "blocked", "done", "error"}, next.State) {
		return last
	}
	if next.State == "blocked" && slices.Contains([]string{"permission", "question", "auth"}, fields["kind"]) {
		next.Kind = fields["kind"]
	}
	if next.State == last.State && next.Kind == last.Kind {
		return last
	}
	return next
}
