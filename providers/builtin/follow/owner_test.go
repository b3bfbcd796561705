package follow

import (
	"maps"
	"testing"
	"time"

	"agentdeck/providers/provider"
)

// folder is the conversations that some processes share, on a clock of its own.
type folder struct {
	*testing.T
	now       time.Time
	cli       CLI
	states    map[string]provider.FileState
	processes []*process
}

type process struct {
	*Owner
	written int64
	inTurn  bool
	shows   string
}

func newFolder(t *testing.T) *folder {
	return &folder{T: t, now: time.Unix(1e9, 0), states: map[string]provider.FileState{}}
}

// join adds a process that AgentDeck has not looked at yet.
func (f *folder) join(a provider.Agent) *process {
	a.Started = time.Unix(1e9, 0)
	p := &process{Owner: NewOwner(f.cli.newProcess(a, nil)), written: 1}
	p.author.Written = func() int64 { return p.written }
	f.processes = append(f.processes, p)
	return p
}

func (f *folder) start() *process {
	p := f.join(provider.Agent{})
	f.look()
	return p
}

// grow adds to a conversation while the given processes write.
func (f *folder) grow(id string, active ...*process) {
	f.now = f.now.Add(time.Second)
	f.states[id] = provider.FileState{Size: f.states[id].Size + 1000, Modified: f.now}
	for _, p := range active {
		p.written += 1000
	}
	f.look()
}

// look has each process look until all that was pending is decided.
func (f *folder) look() {
	for range 3 {
		for _, p := range f.processes {
			held, _ := p.Locate(func() map[string]provider.FileState { return maps.Clone(f.states) }, p.inTurn, f.now)
			p.shows = ""
			if len(held) > 0 {
				p.shows = held[0].ID
			}
		}
		f.now = f.now.Add(time.Second)
	}
}

func (f *folder) want(ids ...string) {
	f.Helper()
	for i, p := range f.processes {
		if p.shows != ids[i] {
			f.Errorf("process %d shows %q, want %q", i+1, p.shows, ids[i])
		}
	}
}

func TestAProcessFollowsOnlyWhatItMayHaveWritten(t *testing.T) {
	f := newFolder(t)
	a := f.start()
	f.grow("headless")
	f.want("")
	f.grow("first", a)
	f.grow("headless")
	f.want("first")
	f.grow("second", a)
	f.want("second")
	a.inTurn = true
	f.grow("its helper's", a)
	f.want("second")
}

func TestTwinsShowNothingUntilOneWorksAlone(t *testing.T) {
	f := newFolder(t)
	a, b := f.start(), f.start()
	f.grow("x", a, b)
	f.want("", "")
	f.grow("x", b)
	f.want("", "x")
	f.grow("y", a, b)
	f.want("y", "x")
	f.grow("z", a, b)
	f.want("", "")
	f.grow("z", a)
	f.want("z", "x")
}

func TestAConversationThatWasTakenByChanceIsGivenBack(t *testing.T) {
	f := newFolder(t)
	a := f.start()
	f.grow("own", a)
	f.grow("headless", a)
	f.grow("headless")
	f.want("own")
}

func TestTheNewestIsGuessedOnlyForAProcessThatIsAlone(t *testing.T) {
	f := newFolder(t)
	f.grow("old")
	f.grow("new")
	f.start()
	f.want("new")
	f.start()
	f.want("", "")
	f.join(provider.Agent{Recalled: "old"})
	f.look()
	f.want("", "", "old")
}

func TestWhatTheCLINamesStaysItsOwnWhileItIsSilent(t *testing.T) {
	f := newFolder(t)
	f.start().Name("named")
	f.grow("named")
	f.want("named")
}
