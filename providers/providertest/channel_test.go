//go:build conformance

package providertest

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/opencode"
	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
	"agentdeck/providers/providertest/mockmodel"
	"agentdeck/providers/tail"
)

// watched is a real CLI, as its provider sees it with no screen and no title.
type watched struct {
	*Agent
	agent provider.Agent
	await func(func(session.Update) bool)
	// conversation is the one last seen.
	conversation string
}

func watch(t *testing.T, r *Rig, a *Agent, p provider.Provider) *watched {
	process, err := proc.Stat(a.PID)
	r.Must(err)
	w := &watched{Agent: a, agent: provider.Agent{
		Key: process.Key(), Started: process.Started, Dir: a.Dir, Args: proc.Args(a.PID), Home: p.Rules().Home.Resolve(nil, "", r.Home),
	}}
	w.await = watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, post func(session.Update)) error {
		agent := w.agent
		agent.Files = files
		return p.Watch(ctx, agent, post)
	})
	return w
}

// reports waits for the CLI itself to report a state, with its channel open.
func (w *watched) reports(state session.State) {
	w.rig.T.Helper()
	w.await(func(u session.Update) bool {
		v := provider.Resolve(u)
		w.conversation = u.Facts.Conversation
		return v.State == state && v.Source == session.Report && u.Facts.Channel
	})
}

// openCodeServer drives OpenCode with its loopback API.
func openCodeServer() *CLI {
	cli := OpenCode()
	cli.Name = "opencode-server"
	cli.Configure = func(r *Rig, o Options) (env, args []string) {
		free, err := net.Listen("tcp4", "127.0.0.1:0")
		r.Must(err)
		defer free.Close()
		_, port, err := net.SplitHostPort(free.Addr().String())
		r.Must(err)
		env, args = configureOpenCode(r, o)
		return env, append(args, "--port", port)
	}
	return cli
}

func TestChannelSendsAndInterruptsButNeverAnswers(t *testing.T) {
	for cli, p := range map[*CLI]provider.Provider{openCodePlugin(): opencode.New(), openCodeServer(): opencode.New(), piExtension(): pi.New()} {
		t.Run(cli.Name, func(t *testing.T) {
			r, channel := New(t), p.(provider.Channel)
			a := r.Start(cli, Options{})
			first := a.Prompt(mockmodel.Slow)
			r.Wait("the first turn", first.Held)
			w := watch(t, r, a, p)
			w.reports(session.Running)
			send := func(turn *mockmodel.Turn) error {
				return channel.Send(t.Context(), w.agent, w.conversation, turn.Prompt)
			}
			interrupt := func() error { return channel.Interrupt(t.Context(), w.agent, w.conversation) }
			refused := func(err error) {
				t.Helper()
				if !errors.Is(err, provider.ErrUntouched) {
					t.Fatalf("got %v, want a refusal", err)
				}
			}
			never := a.Turn(mockmodel.Say)
			refused(send(never))
			r.Must(interrupt())
			w.reports(session.Idle)
			refused(interrupt())
			refused(channel.Send(t.Context(), w.agent, "another", never.Prompt))

			guarded := a.Turn(mockmodel.Bash)
			r.Must(send(guarded))
			w.reports(session.NeedsApproval)
			refused(send(never))
			refused(interrupt())
			a.WaitFor(cli.Dialog)
			if _, err := os.Stat(guarded.Proof); err == nil {
				t.Fatal("the command was approved")
			}
			cli.Approve(a)
			w.reports(session.Done)
			if never.Served().Replies > 0 {
				t.Error("a refused prompt reached the model")
			}
		})
	}
}

func TestScriptShowsAPlainTerminalToItsOwnerAlone(t *testing.T) {
	for cli, p := range map[*CLI]provider.Provider{openCodePlugin(): opencode.New(), piExtension(): pi.New()} {
		t.Run(cli.Name, func(t *testing.T) {
			r := New(t)
			home := p.Rules().Home.Resolve(nil, "", r.Home)
			a := r.Start(cli, Options{Open: r.Bare})
			var files []string
			r.Wait("the status and the socket", func() bool {
				files, _ = filepath.Glob(filepath.Join(home, "agentdeck", "*.[js]*")) // the pattern is valid
				return len(files) == 2
			})
			await := watchtest.Follow(t, func(ctx context.Context, files *tail.Watcher, found func([]provider.Found)) error {
				return p.(provider.Finder).Find(ctx, home, files, found)
			})
			await(func(found []provider.Found) bool { return len(found) == 1 && found[0].PID == a.PID })
			r.Wait("owner-only modes", func() bool {
				return !slices.ContainsFunc(append(files, filepath.Dir(files[0])), func(name string) bool {
					info, err := os.Stat(name)
					return err != nil || info.Mode().Perm()&0o077 != 0
				})
			})
			a.Kill()
			await(func(found []provider.Found) bool { return len(found) == 0 })
		})
	}
}
