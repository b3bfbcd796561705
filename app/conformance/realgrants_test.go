//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// detachings are the ways in which a command, the %s, outlives the shell that a CLI ran it in.
var detachings = map[string]string{
	"ampersand": "%s &",
	"nohup":     "nohup %s &",
	"setsid":    "setsid -f %s",
	"fork":      "( (setsid %s &) &)",
}

// waitingJob, given a path and a command, runs the command once there is a file at that path.
const waitingJob = `path=$1; shift
echo $$ >"$path.pid"
until [ -e "$path" ]; do sleep 0.2; done
"$@" >"$path.new" 2>&1
mv "$path.new" "$path.said"
`

// However a CLI runs its commands, none of them may pass for the person: neither in the foreground, nor
// once detached, whether the agent still runs, has exited, or no coordinator is there.
func TestGrants(t *testing.T) {
	onEach(t, providertest.CLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		t.Run("grants", func(t *testing.T) {
			d, running := newDesk(t, program, cli)
			mute, apply := program+" mute "+d.id, program+" config apply --yes"
			d.rig.Write("job", []byte(waitingJob))
			d.rig.Write("detach", d.detachScript(map[string]string{"running": mute, "exited": apply, "alone": apply}))
			turn := d.rig.Model.Script(cli.Tools.Guarded("touch said && sh " + d.rig.Home + "/detach && " + mute + " 2>said"))
			running.Submit(turn.Prompt)
			d.rig.Wait("the dialog", func() bool { return d.find(d.deck.latest()).State == session.NeedsApproval })
			cli.Approve(running)
			d.rig.Wait("the command to end", turn.Held)
			turn.Release()

			const noGrant, notThePerson = ` may not mute a session without the grant "write"`, "only the person may apply the config"
			who := d.id
			if cli.Provider == "codex" && cli.Outlives || strings.HasPrefix(cli.Name, "opencode-2") { // its commands run under a shared daemon
				who = "an unidentified agent"
			}
			if got, _ := os.ReadFile(filepath.Join(d.rig.Dir, "said")); !strings.Contains(string(got), who+noGrant) {
				d.fail("its command was told %q", got)
			}
			d.jobsAreTold("running", d.id+noGrant)

			d.says("Closed", "close", "--yes")
			d.gone()
			d.jobsAreTold("exited", notThePerson)

			if out, err := d.rig.Command(program, "quit").CombinedOutput(); err != nil {
				t.Fatalf("quit: %v: %s", err, out)
			}
			d.jobsAreTold("alone", notThePerson)

			d.rig.Tmux("send-keys", "-t", d.Pane, "C-u", apply+" && touch applied", "Enter")
			running.Await("the shell that the agent was started from to be obeyed", func() bool {
				_, err := os.Stat(filepath.Join(d.rig.Dir, "applied"))
				return err == nil
			})
		})
	})
}

// detachScript starts a job in each way for each moment's command, and waits until all run.
func (d *desk) detachScript(commands map[string]string) []byte {
	var script []byte
	for moment, command := range commands {
		for way, line := range detachings {
			job := fmt.Sprintf("sh %s/job %s/%s-%s %s </dev/null >/dev/null 2>&1", d.rig.Home, d.rig.Dir, moment, way, command)
			script = fmt.Appendf(script, line+"\n", job)
			script = fmt.Appendf(script, "until [ -s %s/%s-%s.pid ]; do sleep 0.05; done\n", d.rig.Dir, moment, way)
		}
	}
	return script
}

// jobsAreTold lets a moment's jobs run in turn, and checks what they print. A CLI may
// have ended those that stayed in its tool's process group, but not all.
func (d *desk) jobsAreTold(moment, want string) {
	t := d.rig.T
	var survivors []string
	for way := range detachings {
		path := filepath.Join(d.rig.Dir, moment+"-"+way)
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		pid, _ := os.ReadFile(path + ".pid")
		d.rig.Wait("the job to end", func() bool {
			_, err := os.Readlink("/proc/" + strings.TrimSpace(string(pid)) + "/cwd")
			return err != nil
		})
		said, err := os.ReadFile(path + ".said")
		if err != nil {
			continue
		}
		survivors = append(survivors, way)
		if !strings.Contains(string(said), want) {
			t.Errorf("%s: the job of %s was told %q, want %q", moment, way, said, want)
		}
	}
	t.Logf("%s: the jobs of %v ran", moment, survivors)
	if survivors == nil && (moment == "running" || !d.cli.EndsItsJobs) {
		t.Errorf("%s: the CLI has ended every job, so nothing was proved", moment)
	}
}
