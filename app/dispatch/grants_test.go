package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/client"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Who may make a request, besides the person: every agent, none, or those given one of a list of grants. A+B is both.
const (
	everyAgent = "every agent"
	noAgent    = "no agent"
	readers    = "read admin"
	writers    = "write admin"
	starters   = "fan admin"
	responders = "respond"
	delegators = "delegate"
	admins     = "admin"
)

// expected has each request as an operation and its parameters.
var expected = map[string]string{
	`status`:      everyAgent,
	`report`:      everyAgent,
	`gaps`:        everyAgent,
	`allows_auto`: everyAgent,

	`task_start {}`:              delegators,
	`task_start {"mode":"auto"}`: noAgent,
	`task_default`:               everyAgent,
	`task_list`:                  everyAgent,
	`task_status`:                everyAgent,
	`task_wait`:                  everyAgent,
	`task_result`:                everyAgent,
	`task_read`:                  everyAgent,
	`task_log`:                   everyAgent,
	`task_stop`:                  everyAgent,

	`history`:           readers,
	`history_clear`:     admins,
	`do {"op":"today"}`: readers,

	`last_lines`: readers,
	`explain`:    readers,
	`prompts`:    readers,
	`viewed`:     readers,

	`unavailable`:   readers,
	`prompt_remove`: writers,

	`mail_address`: everyAgent,
	`mail_send`:    everyAgent,
	`mail_read`:    everyAgent,
	`mail_discard`: everyAgent,
	`ask_agent`:    writers,

	`ask_human`:   everyAgent,
	`hold`:        everyAgent,
	`peek`:        readers,
	`answer`:      responders,
	`link_peek`:   noAgent,
	`link_answer`: noAgent,

	`fan_list`:                  starters,
	`fan_open`:                  starters,
	`fan_open {"mode":"auto"}`:  noAgent,
	`fan_start`:                 starters,
	`fan_start {"mode":"auto"}`: noAgent,
	`fan_release`:               starters,
	`fan_forget`:                starters,
	`fan_note`:                  starters,
	`fan_close`:                 starters,
	`fan_settings`:              starters,
	`fan_stop`:                  starters,

	`hotkey_problem`: admins,
	`quit`:           admins,

	`press`:       noAgent,
	`button_down`: noAgent,
	`button_held`: noAgent,
	`select`:      noAgent,
	`keep_menu`:   noAgent,
	`button_up`:   noAgent,

	`cancel`: everyAgent,

	`await_question`:  noAgent,
	`await_window`:    noAgent,
	`mail_for_person`: noAgent,
	`mail_delete`:     noAgent,

	`review {}`:             everyAgent,
	`review {"apply":true}`: noAgent,
	`review {"changes":[{"key":"allow_auto","to":"true"}]}`: noAgent,

	`do {"op":"choices"}`:                         readers,
	`do {"op":"history"}`:                         readers,
	`do {"op":"focus"}`:                           writers,
	`do {"op":"ignore"}`:                          writers,
	`do {"op":"snooze"}`:                          writers,
	`do {"op":"dismiss_lost"}`:                    writers,
	`do {"op":"rename"}`:                          writers,
	`do {"op":"mute"}`:                            writers,
	`do {"op":"unmute"}`:                          writers,
	`do {"op":"continue_at_reset"}`:               writers,
	`do {"op":"continue"}`:                        writers,
	`do {"op":"queue"}`:                           writers,
	`do {"op":"queue","target":"a-1@build"}`:      writers,
	`do {"op":"clear"}`:                           writers,
	`do {"op":"interrupt"}`:                       writers,
	`do {"op":"close"}`:                           writers,
	`do {"op":"new"}`:                             starters,
	`do {"op":"new","launch":{"host":"build"}}`:   starters,
	`do {"op":"new","launch":{"mode":"auto"}}`:    noAgent,
	`do {"op":"reopen"}`:                          starters,
	`do {"op":"resume"}`:                          starters,
	`do {"op":"resume","launch":{"mode":"auto"}}`: noAgent,
	`do {"op":"move"}`:                            "read+write admin",
	`do {"op":"prefer"}`:                          admins,
	`do {"op":"reset_preferences"}`:               admins,
	`do {"op":"pause"}`:                           admins,
	`do {"op":"demo"}`:                            admins,
	`do {"op":"show_window"}`:                     admins,
	`do {"op":"quit"}`:                            admins,
	`do {"op":"choices","OP":"close"}`:            writers,
	`do {"op":"with_no_rule"}`:                    noAgent,

	`with_no_rule`: noAgent,
}

func request(line string) protocol.Request {
	op, params, given := strings.Cut(line, " ")
	if !given {
		return protocol.Request{Op: protocol.Op(op)}
	}
	return protocol.Request{Op: protocol.Op(op), Params: json.RawMessage(params)}
}

func TestEveryRequestUnderEveryGrant(t *testing.T) {
	all := session.AllGrants.Names()
	rows := newIndex()
	for line, who := range expected {
		if err := rows.permit(request(line), session.ThePerson); err != nil {
			t.Errorf("%s, by the person: %v", line, err)
		}
		for set := range 1 << len(all) {
			given := session.Grants(set).Names()
			held, _ := session.ParseGrants(given)
			want := who == everyAgent || slices.ContainsFunc(strings.Fields(who), func(all string) bool {
				return !slices.ContainsFunc(strings.Split(all, "+"), func(g string) bool { return !slices.Contains(given, g) })
			})
			err := rows.permit(request(line), func() session.Caller { return session.Caller{Session: "a-1", Grants: held} })
			if _, denied := errors.AsType[protocol.DeniedError](err); want && err != nil || !want && !denied {
				t.Errorf("%s, given %v: %v; it is for: %s", line, given, err, who)
			}
		}
	}
}

// declared returns what pattern captures in the Go files below dir, tests and the host link's own methods aside.
func declared(t *testing.T, dir, pattern string) (names []string) {
	find := regexp.MustCompile(pattern)
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		// A link, and the app for its own window, answer these. They never reach the coordinator's table.
		answeredElsewhere := slices.Contains([]string{"remote", "local"}, filepath.Base(filepath.Dir(path)))
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || answeredElsewhere {
			return err
		}
		source, err := os.ReadFile(path)
		for _, m := range find.FindAllSubmatch(source, -1) {
			names = append(names, string(m[1]))
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing in %s matches %s: %v", dir, pattern, err)
	}
	return names
}

func TestEveryOperationHasARuleThatIsTried(t *testing.T) {
	tried := map[string]bool{}
	for line := range expected {
		tried[line], tried[string(request(line).Op)] = true, true
	}
	rows := newIndex()
	rows.methods[protocol.Do.Op] = row{} // its rows are those of the intents
	const constant = `\bOp += "(\w+)"`
	for _, op := range slices.Concat(declared(t, "../../core/protocol", constant), declared(t, "../../core/protocol", `\bMethod\[.*\]\{(?:Op: )?"([^"]+)"`)) {
		if _, ruled := rows.methods[protocol.Op(op)]; !ruled || !tried[op] {
			t.Errorf("the operation %q needs a row in the table, and one in expected", op)
		}
	}
	for _, op := range declared(t, "../../core/session", constant) {
		if _, ruled := rows.intents[session.Op(op)]; !ruled || !tried[fmt.Sprintf(`do {"op":%q}`, op)] {
			t.Errorf("the intent %q needs a row in the table, and one in expected", op)
		}
	}
}

func TestTheServerAsksWhoCallsOnceAndOnlyIfItMatters(t *testing.T) {
	asked, handled := 0, 0
	policy := Policy(func(int) session.Caller {
		asked++
		return session.Caller{Session: "a-1", Grants: read}
	})
	ours, theirs := net.Pipe()
	go server.New(policy, nil,
		server.Handle(protocol.AllowsAuto, func(context.Context, protocol.None) (bool, error) { return true, nil }),
		server.Handle(protocol.Viewed, func(ctx context.Context, _ []string) ([]string, error) { return []string{CallerOf(ctx).Session}, nil }),
		server.Handle(protocol.Quit, func(context.Context, protocol.None) (protocol.None, error) { handled++; return protocol.None{}, nil }),
	).ServeStream(t.Context(), theirs)
	conn := client.NewConn(ours)
	defer conn.Close()

	if _, err := protocol.AllowsAuto.Call(t.Context(), conn, protocol.None{}); err != nil || asked != 0 {
		t.Errorf("what anyone may ask: %v, after %d looks", err, asked)
	}
	if who, err := protocol.Viewed.Call(t.Context(), conn, nil); !slices.Equal(who, []string{"a-1"}) || asked != 1 {
		t.Errorf("the handler saw %v, %v, after %d looks", who, err, asked)
	}
	_, err := protocol.Quit.Call(t.Context(), conn, protocol.None{})
	if _, denied := errors.AsType[protocol.DeniedError](err); !denied || handled != 0 {
		t.Errorf("what needs another grant: %v, and its handler ran %d times", err, handled)
	}
}
