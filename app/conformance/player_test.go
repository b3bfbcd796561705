package conformance

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/tidwall/gjson"

	"agentdeck/providers/providertest"
)

// player is the world of a recording. Puppets in real panes stand in for the CLI.
type player struct {
	stage   *stage
	lines   []string
	aliases aliases
	clock   clock
	puppets map[int]*providertest.Puppet
	socket  *fakeSocket
}

func newPlayer(s *stage, recording string) *player {
	root := s.rig.Root
	p := &player{
		stage: s, lines: slices.Collect(strings.Lines(recording)), puppets: map[int]*providertest.Puppet{},
		clock:   clock{wholeSeconds: s.cli.Evidence.WholeSeconds},
		aliases: aliases{strings.NewReplacer(rootAlias, root, slugAlias, slug(root)), map[string]string{}},
	}
	// cat lives until its input closes, so it cannot outlive the test.
	other := s.rig.Command("cat")
	_, err := other.StdinPipe()
	p.check(err)
	s.rig.Background(other)
	p.aliases.add(pidAlias, int64(other.Process.Pid))
	if s.cli.Evidence.Socket != "" {
		p.socket, err = serveSocket(s.rig.Rig, s.cli.Evidence)
		p.check(err)
	}
	return p
}

func (p *player) start(a *agent, o providertest.Options) {
	argv := []string{p.stage.cli.Provider}
	if o.Resume {
		argv = append(argv, p.stage.cli.Evidence.ResumeArgs...)
	}
	puppet := p.stage.rig.Puppet(o, argv...)
	p.puppets[a.number], a.Terminal = puppet, puppet.Terminal
	n := int64(a.number)
	p.aliases.add(pidAlias+n, int64(puppet.PID))
	p.aliases.add(startAlias+n, puppet.Start())
	p.aliases.add(leaderAlias+n, leaderOf(puppet.PID))
	p.aliases.add(portAlias+n, int64(puppet.Port()))
}

func (p *player) moment(agents []*agent, judge func()) {
	p.play(agents, p.next())
	judge()
}

// play applies a frame while AgentDeck is stopped. Half a frame is a state that the CLI was never in.
func (p *player) play(agents []*agent, frame []change) {
	if w := p.stage.deck; w != nil && len(frame) > 0 {
		daemon := &process.Process{Pid: int32(w.daemon.Process.Pid)}
		p.check(daemon.Suspend())
		defer func() { p.check(daemon.Resume()) }()
		p.stage.rig.Wait("AgentDeck to stop", func() bool {
			status, _ := daemon.Status() // empty if it has ended
			return slices.Contains(status, process.Stop)
		})
	}
	for len(frame) > 0 {
		n := 1
		for n < len(frame) && frame[n].Kind == more {
			n++
		}
		p.apply(agents, frame[:n])
		frame = frame[n:]
	}
}

// next returns the next frame, with this run's numbers, paths and times.
func (p *player) next() (frame []change) {
	end := slices.IndexFunc(p.lines, func(line string) bool { return gjson.Get(line, "kind").Str == moment })
	if end < 0 || gjson.Get(p.lines[end], "name").Str != p.stage.scenario {
		p.check(errors.New("the recording does not fit the table; record again (docs/conformance.md)"))
	}
	p.clock.advance(strings.Join(p.lines[:end], ""), gjson.Get(p.lines[end], "at").Int())
	for _, line := range p.lines[:end] {
		var c change
		p.check(json.Unmarshal([]byte(p.aliases.apply(p.clock.apply(line))), &c))
		frame = append(frame, c)
	}
	p.lines = p.lines[end+1:]
	return frame
}

func (p *player) apply(agents []*agent, changes []change) {
	c, home := changes[0], p.stage.rig.Home
	var lines []string
	for _, c := range changes {
		lines = append(lines, string(c.Data)+c.Text)
	}
	switch path := filepath.Join(home, c.Name); c.Kind {
	case answers, notifies:
		p.socket.apply(c)
	case appends:
		p.stage.rig.Append(c.Name, []byte(strings.Join(lines, "\n")+"\n"))
	case executes:
		p.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), execute(path, lines)))
	case writes:
		// The file must never be seen with the wrong time.
		draft, at := filepath.Join(home, "draft"), time.UnixMilli(c.At)
		p.stage.rig.Write("draft", []byte(lines[0]))
		p.check(errors.Join(os.Chtimes(draft, at, at), os.MkdirAll(filepath.Dir(path), 0o700), os.Rename(draft, path)))
	case removes:
		p.check(os.Remove(path))
	case holds:
		for i, name := range c.Paths {
			c.Paths[i] = filepath.Join(home, name)
		}
		p.puppets[c.Agent].Hold(c.Paths...)
	case shows:
		p.puppets[c.Agent].Show(c.Name, c.Text)
	case served:
		agents[slices.IndexFunc(agents, func(a *agent) bool { return a.number == c.Agent })].recorded = c.Served
	default:
		p.check(errors.New("unknown change " + c.Kind))
	}
}

func (p *player) check(err error) {
	if err != nil {
		p.stage.rig.T.Helper()
		p.stage.rig.T.Fatalf("%s: replay: %v", p.stage.scenario, err)
	}
}
