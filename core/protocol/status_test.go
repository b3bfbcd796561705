package protocol

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
)

// sessionFields is all that leaves the coordinator of a session. Add to it only what can never hold conversation text.
const sessionFields = `
	id host pid provider tmux_socket pane dir branch home mode task delegated_by app suspended can
	title model tokens.input tokens.cached tokens.output cost_usd changes.files changes.added changes.removed
	context.used context.size limits.window_minutes limits.used_percent limits.resets_at limits.at
	turn_start turn_end background refusals tasks_running finished_fan skipped_records queued continue_at queue_waits unconfirmed
	may_be_waiting name muted state reason retrying activity source since asks_in_inbox held_in_inbox unread_mail snoozed_until offline ended collides_with quiet_since quiet_ring`

// jsonPaths lists the JSON fields of a type, at every depth.
func jsonPaths(t reflect.Type, path string) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t == reflect.TypeFor[time.Time]() {
		return []string{strings.TrimPrefix(path, ".")}
	}
	var paths []string
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && name != "-" {
			paths = append(paths, jsonPaths(field.Type, path+"."+name)...)
		}
	}
	return paths
}

// The wire's session shares small types with the domain, so a field that is added to one of those must be noticed too.
func TestASessionPublishesOnlyTheListedFields(t *testing.T) {
	listed := strings.Fields(sessionFields)
	for _, path := range jsonPaths(reflect.TypeFor[Session](), "") {
		if !slices.Contains(listed, path) {
			t.Errorf("%s is published, and is not in sessionFields", path)
		}
	}
}

// fill gives every exported field of v a value that is not zero.
func fill(v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(1e9, 0).UTC()))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case v.Kind() == reflect.String:
		v.SetString("x")
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.CanFloat():
		v.SetFloat(1)
	}
}

func TestEveryPublishedFieldOfASessionIsConvertedBothWays(t *testing.T) {
	var domain session.Session
	fill(reflect.ValueOf(&domain).Elem())
	published := SessionOf(domain)
	for field, value := range reflect.ValueOf(published).Fields() {
		if value.IsZero() {
			t.Errorf("SessionOf leaves out %s", field.Name)
		}
	}
	sent, err := json.Marshal(published)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(SessionOf(published.Domain())); string(again) != string(sent) {
		t.Errorf("%s has become %s", sent, again)
	}
}

func TestTheDomainsSessionCannotBeSentByAccident(t *testing.T) {
	if sent, err := json.Marshal(session.Snapshot{Sessions: make([]session.Session, 1)}); err == nil {
		t.Errorf("it was written as %s", sent)
	}
}
