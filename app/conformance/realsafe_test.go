//go:build conformance

package conformance

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestService holds SAFE against the service of OpenCode 2, which has none of its settings.
// That may be running already, and when it starts, it takes up every turn that is unfinished.
func TestService(t *testing.T) {
	cli := providertest.OpenCode2()
	onEach(t, []*providertest.CLI{cli}, func(t *testing.T, program string, _ *providertest.CLI) {
		d := &delegator{stage: &stage{cli: cli, rig: apptest.New(t, program)}}
		d.env = d.rig.Headless(cli)
		d.rig.Careless(cli)
		d.rig.Login(append(d.env, `OPENCODE_CONFIG_CONTENT={"permission":{"bash":{"cat *":"allow","rm *":"deny"}}}`)...)
		d.rig.Tmux("set", "-g", "default-size", "100x30")
		d.rig.Append(".config/agentdeck/config.toml", []byte("allow_auto = true\n"))
		d.watch()
		restart := func() {
			service := d.rig.Command("/bin/sh", "-lc", "opencode service restart")
			d.want(service.Run() == nil, "the service does not start")
		}
		unrun := func(turn *mockmodel.Turn) {
			time.Sleep(5 * dwell)
			_, err := os.Stat(turn.Proof)
			d.want(err != nil, "the command ran")
		}
		restart()

		turn := d.begin("", mockmodel.Bash)
		info := d.result(turn, session.Done)
		d.wantRefusals(info, 1)
		unrun(turn)

		stopped := d.begin("", mockmodel.Tool, auto)
		d.rig.Wait("the task's command", stopped.Held)
		d.ask("", "stop", taskName)
		replies := stopped.Served().Replies

		d.run("new", cli.Provider, "--dir", d.rig.Dir)
		a := d.rig.Adopt(cli, 0, multiplexer.WorkspaceName+":")
		allowed := a.Prompt(mockmodel.Tool)
		d.rig.Wait("a command that the user allows by name", allowed.Held)
		allowed.Release()
		a.WaitFor("Mock reply")
		denied := d.rig.Model.Script(cli.Tools.Run("rm -f nothing"))
		a.Submit(denied.Prompt)
		d.rig.Wait("the model to hear of a command that the user denies by name", denied.Held)
		denied.Release()

		turn = a.Prompt(mockmodel.Bash)
		a.WaitFor(cli.Dialog)
		unrun(turn)
		d.want(d.sessionRules() == 1, "the unfinished turn does not carry its rules")
		restart()
		unrun(turn)
		d.want(stopped.Served().Replies == replies, "the service went on with a task that was stopped")
	})
}

// sessionRules counts the conversations that would ask before a command, in whichever server.
func (d *delegator) sessionRules() (n int) {
	db, err := sql.Open("sqlite", "file:"+filepath.Join(d.rig.Home, ".local/share/opencode/opencode.db")+"?mode=ro")
	d.want(err == nil, "%v", err)
	defer db.Close()
	const query = `SELECT count(*) FROM session_v2 WHERE time_suspended AND permission LIKE '%{"action":"shell","resource":"*","effect":"ask"}%'`
	err = db.QueryRow(query).Scan(&n)
	d.want(err == nil, "%v", err)
	return n
}
