package cline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

const (
	prompt = `{"role":"user","ts":%d,"content":[{"type":"text","text":"<user_input>MARK ` + watchtest.Secret + `</user_input>"}]}`
	call   = `{"role":"assistant","ts":%d,"content":[{"type":"text","text":"look"},{"type":"tool_use","id":"c","name":"run_commands"}]}`
	reply  = `{"role":"assistant","ts":%d,"content":[{"type":"text","text":"answer"}]}`
	failed = `{"role":"assistant","ts":%d,"content":[{"type":"text","text":"sorry"}],"metadata":{"displayOnly":true,"displayRole":"error"}}`
)

// save writes the conversation "s".
func save(r *watchtest.Rig, status string, messages ...string) {
	var stamped []string
	for _, m := range messages {
		stamped = append(stamped, fmt.Sprintf(m, r.Tick().UnixMilli()))
	}
	write(r, "s.messages.json", `{"messages":[`+strings.Join(stamped, ",")+`]}`)
	setStatus(r, status)
}

func setStatus(r *watchtest.Rig, status string) {
	write(r, "s.json", fmt.Sprintf(`{"session_id":"s","status":%q,"metadata":{"title":%q}}`, status, watchtest.Secret))
}

// write dates a file of that conversation by the rig's clock.
func write(r *watchtest.Rig, name, content string) {
	r.Write("sessions/s/"+name, content)
	r.Must(os.Chtimes(filepath.Join(r.Home, "sessions", "s", name), r.Now, r.Tick()))
}

func TestATurnStartsBeforeItsPromptIsSaved(t *testing.T) {
	for _, restSeen := range []bool{true, false} {
		r := watchtest.New(t)
		r.Drive(New().(cli).Look(provider.Agent{Home: r.Home, Started: r.Now, Args: []string{"cline", "--id", "s"}}, r.Post))
		save(r, "running", prompt)
		r.LookOnce()
		setStatus(r, "idle") // after an interrupt
		if restSeen {
			r.LookOnce()
		}
		setStatus(r, "running")
		began := r.Now
		r.Want(session.Running, "")
		if !r.Facts.TurnStart.Equal(began) {
			t.Errorf("with the rest seen %t, it began at %v, and not %v", restSeen, r.Facts.TurnStart, began)
		}
	}
}

func TestAStatusFromBeforeTheProcessIsIgnored(t *testing.T) {
	for age, want := range map[time.Duration]session.State{time.Minute: session.NeedsApproval, -time.Second: session.Idle} {
		r := watchtest.New(t)
		save(r, "pending", prompt, call)
		a := provider.Agent{Home: r.Home, Started: r.Now.Add(-age), Args: []string{"cline", "--id", "s"}}
		a.Active = func() (time.Time, bool) { return time.Time{}, false }
		r.Drive(New().(cli).Look(a, r.Post))
		r.Look()
		if got := r.Verdict().State; got != want {
			t.Errorf("a process that is %v old is %s", age, got)
		}
	}
}

func TestACopyCountsOnlyItsOwn(t *testing.T) {
	const paid = `{"role":"assistant","ts":%d,"content":[],"metrics":{"inputTokens":100,"outputTokens":1,"cost":0.5}}`
	r := watchtest.New(t)
	r.Drive(New().(cli).Look(provider.Agent{Home: r.Home, Started: r.Now, Args: []string{"cline", "--id", "s"}}, r.Post))
	save(r, "idle", prompt, paid)
	write(r, "s.json", watchtest.Stamp(`{"status":"idle","started_at":"$T","metadata":{
		"aggregateUsage":{"inputTokens":130,"outputTokens":3,"totalCost":0.75}}}`, r.Tick()))
	r.WantInput(30)
	if *r.Facts.CostUSD != 0.25 {
		t.Errorf("it cost %v", *r.Facts.CostUSD)
	}
}

func TestAnotherProcesssFailedEndsNoTurn(t *testing.T) {
	r := watchtest.New(t)
	a := provider.Agent{Home: r.Home, Started: r.Now.Add(-time.Minute), Args: []string{"cline", "--id", "s"}}
	r.Drive(New().(cli).Look(a, r.Post))
	save(r, "running", prompt)
	r.Want(session.Running, "")
	save(r, "failed", prompt)
	r.Want(session.Running, "")
	r.Pass(time.Hour)
	save(r, "failed", prompt, reply)
	r.Want(session.Done, "")
}

func TestAReplyIsNeitherAnErrorNorWhatLedUpToACall(t *testing.T) {
	for last, want := range map[string]string{reply: "answer", failed: "", call: ""} {
		r := watchtest.New(t)
		save(r, "idle", prompt, call, last)
		got, err := new(cli).Reply(t.Context(), provider.Agent{Home: r.Home}, provider.Question{Mark: "MARK"})
		if err != nil || !got.Found || got.Text != want {
			t.Errorf("after %s: %+v, %v", last, got, err)
		}
	}
}
