package claude

import (
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

func fromLead(to string) string {
	return `{"teamName":"shop","agentName":"` + to + `","type":"user","timestamp":"$T",` +
		`"message":{"content":"<teammate-message teammate_id=\"team-lead\">\nZEBRA\n</teammate-message>"}}`
}

func TestATeammateIsFollowedByItsTranscriptAlone(t *testing.T) {
	f := &fixture{Rig: watchtest.New(t), id: "own"}
	args := []string{"claude.exe", "--agent-name", "tester", "--team-name", "shop", "--parent-session-id", "lead"}
	f.w = newWatcher(New().Rules(), provider.Agent{Key: session.Key{PID: -1}, Args: args, Home: f.Home}, f.Post)
	f.Drive(f.w.look)
	f.writeTo("lead", prompt, reply("a", 70), turnEnd)
	f.writeTo("other", fromLead("writer"), reply("b", 60), turnEnd)
	f.Want(session.Unknown, "")

	for turn := range int64(2) {
		f.write(fromLead("tester"), `{"type":"ai-title","aiTitle":"The whole team has this title"}`)
		f.Want(session.Running, "")
		f.write(reply(f.Now.String(), 50), turnEnd)
		f.Want(session.Done, "")
		if f.Facts.Title != "tester" || f.Facts.Tokens == nil || f.Facts.Tokens.Output != 50*(turn+1) {
			t.Fatalf("got %+v", f.Facts)
		}
	}
}

func TestALeadIsDoneOnceItsTeamRests(t *testing.T) {
	f := newFixture(t)
	team := func(active string) {
		f.Write("teams/shop/config.json", `{"leadSessionId":"first","members":[{"agentType":"team-lead"},{"name":"tester","isActive":`+active+`}]}`)
	}
	f.ask()
	team("true")
	f.write(reply("a", 50))
	f.Want(session.Running, "")
	f.Never(session.Done)
	team("false")
	f.Want(session.Done, "")
	f.write(prompt) // the status file stays as it is
	f.Want(session.Running, "")
	f.write(interruption)
	f.Want(session.Idle, "")
}
