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

// The bounds of the name that a program gives itself, of a record's id, and of the number of records.
const maxApp, maxRecordID, maxRecords = 32, 128, 256

// byUrgency lists the states, the most urgent first.
var byUrgency = []string{"blocked", "working", "error", "done", "idle"}

// statusRecord is the last report with one id. That with no id is the program's own, and the others are of parts of its work.
type statusRecord struct{ id, state, kind string }

// statusRecords has the reports of the program that reported last. Their messages and titles are free text, and are not kept.
type statusRecords struct {
	program int // its process group
	app     string
	records []statusRecord // the oldest first
	// status is what they add up to.
	status wire.Status
}

// take takes a report that came while a process group was in front.
func (s *statusRecords) take(report string, program int, now time.Time) {
	record, app, valid := parseStatus(report)
	if !valid {
		return
	}
	anotherApp := record.id == "" && app != "" && s.app != "" && app != s.app
	if program != s.program || anotherApp {
		*s = statusRecords{program: program}
	}
	if app != "" && (record.id == "" || s.app == "") {
		s.app = app
	}
	anotherWait := record.state == "blocked" && !slices.Contains(s.records, record)
	s.store(record)

	shown, found := s.mostUrgent()
	if !found {
		*s = statusRecords{program: program}
		return
	}
	if anotherWait || shown.state != s.status.State || shown.kind != s.status.Kind {
		s.status = wire.Status{State: shown.state, Kind: shown.kind, App: s.app, Since: now}
	}
}

// store replaces the record with the same id. The state "clear" removes it, and those below it.
func (s *statusRecords) store(record statusRecord) {
	clears := record.state == "clear"
	s.records = slices.DeleteFunc(s.records, func(old statusRecord) bool {
		below := record.id == "" || strings.HasPrefix(old.id, record.id+"/")
		return old.id == record.id || clears && below
	})
	if clears {
		return
	}
	if len(s.records) == maxRecords {
		s.records = slices.Delete(s.records, 0, 1)
	}
	s.records = append(s.records, record)
}

// mostUrgent returns a record that waits, or else the program's own, or else the most urgent of the others.
func (s *statusRecords) mostUrgent() (statusRecord, bool) {
	if len(s.records) == 0 {
		return statusRecord{}, false
	}
	return slices.MinFunc(s.records, func(a, b statusRecord) int { return a.rank() - b.rank() }), true
}

func (r statusRecord) rank() int {
	switch {
	case r.kind == "permission":
		return 0
	case r.state == "blocked":
		return 1
	case r.id == "":
		return 2
	}
	return 2 + slices.Index(byUrgency, r.state)
}

func parseStatus(report string) (record statusRecord, app string, valid bool) {
	fields := map[string]string{}
	_, pairs, _ := strings.Cut(report, ";")
	for pair := range strings.SplitSeq(pairs, ":") {
		key, value, _ := strings.Cut(pair, "=")
		fields[strings.TrimSpace(key)] = strings.Clone(strings.TrimSpace(value))
	}
	record = statusRecord{id: fields["id"], state: fields["state"]}
	if record.state == "blocked" && slices.Contains([]string{"permission", "question", "auth"}, fields["kind"]) {
		record.kind = fields["kind"]
	}
	if len(fields["app"]) <= maxApp {
		app = fields["app"]
	}
	knownState := record.state == "clear" || slices.Contains(byUrgency, record.state)
	return record, app, knownState && len(record.id) <= maxRecordID
}
