package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
)

// calm is how long a CLI's files must rest for it to have written all that belongs to a moment.
const calm = 700 * time.Millisecond

// recorder is a world that notes what another one's agents leave for AgentDeck to read.
type recorder struct {
	world
	rig      *providertest.Rig
	evidence providertest.Evidence
	words    vocabulary
	aliases  aliases
	scenario func() string

	out      bytes.Buffer
	previous change
	files    map[string][]byte
	last     map[string]change // by what each is about, to leave out repeats
	tap      *tap
}

func newRecorder(s *stage, words vocabulary) *recorder {
	root := s.rig.Root
	return &recorder{
		world: s.world, rig: s.rig.Rig, evidence: s.cli.Evidence, words: words,
		aliases:  aliases{strings.NewReplacer(root, rootAlias, slug(root), slugAlias, providertest.Tools(), "/tools"), map[string]string{}},
		scenario: func() string { return s.scenario },
		files:    map[string][]byte{}, last: map[string]change{},
	}
}

func (r *recorder) moment(agents []*agent, judge func()) {
	r.world.moment(agents, judge)
	var files map[string][]byte
	for files = r.read(); ; {
		time.Sleep(calm)
		before := files
		if files = r.read(); maps.EqualFunc(before, files, bytes.Equal) {
			break
		}
	}
	open := map[*agent][]string{}
	for _, a := range agents {
		open[a] = r.inspect(a, files)
	}
	notifications := r.querySocket()
	r.noteFiles(files)
	for _, a := range agents {
		if len(open[a]) > 0 || r.last[fmt.Sprint(holds, a.number)].Kind != "" {
			r.note(fmt.Sprint(holds, a.number), change{Kind: holds, Agent: a.number, Paths: open[a]})
		}
	}
	for _, n := range notifications {
		r.emit(change{Kind: notifies, Data: n})
	}
	for _, a := range agents {
		screen := strings.TrimRight(r.rig.Tmux("capture-pane", "-e", "-p", "-t", a.Pane), "\n")
		screen = strings.ReplaceAll(screen, "/tmp/\x1b", rootAlias+"/\x1b") // the rig's root, wrapped in a narrow pane
		cursor, title, _ := strings.Cut(r.rig.Tmux("display", "-p", "-t", a.Pane, "#{e|+:#{cursor_y},1};#{e|+:#{cursor_x},1} #{pane_title}"), " ")
		r.note(fmt.Sprint(shows, a.number), change{Kind: shows, Agent: a.number, Name: ownTitle(title), Text: screen + "\x1b[" + cursor + "H"})
		r.note(fmt.Sprint(served, a.number), change{Kind: served, Agent: a.number, Served: a.ledger()})
	}
	r.emit(change{Kind: moment, Name: r.scenario(), At: time.Now().UnixMilli()})
}

// ownTitle drops the machine's name, which tmux gives a pane that has no title.
func ownTitle(title string) string {
	if host, _ := os.Hostname(); title == host {
		return ""
	}
	return title
}

// leaderOf returns the pid of the process that leads an agent's terminal.
func leaderOf(pid int) int64 {
	p, _ := proc.Stat(pid) // with none, no file is named after it
	return int64(p.Session)
}

// inspect learns the numbers that stand for an agent, and returns which of the files it has open.
func (r *recorder) inspect(a *agent, files map[string][]byte) (open []string) {
	n := int64(a.number)
	r.aliases.add(int64(a.PID), pidAlias+n)
	r.aliases.add(a.Start(), startAlias+n)
	if r.evidence.OfTerminal {
		r.aliases.add(leaderOf(a.PID), leaderAlias+n)
	}
	if r.evidence.OfWorker {
		for _, worker := range proc.Trees(session.Key{PID: a.PID, Start: a.Start()}) {
			r.aliases.add(int64(worker.PID), pidAlias+n)
		}
	}
	p := &process.Process{Pid: int32(a.PID)}
	connections, err := p.Connections()
	r.check(err)
	for _, c := range connections {
		if c.Status == "LISTEN" {
			r.aliases.add(int64(c.Laddr.Port), portAlias+n)
		}
	}
	held, err := p.OpenFiles()
	r.check(err)
	for _, file := range held {
		name := strings.TrimPrefix(file.Path, r.rig.Home+"/")
		if _, ok := files[name]; ok {
			open = insert(open, name)
		}
	}
	return open
}

// read returns the evidence by name. A database reads as a statement a line.
func (r *recorder) read() map[string][]byte {
	files := map[string][]byte{}
	for _, name := range r.names() {
		path := filepath.Join(r.rig.Home, name)
		if isDatabase(name) {
			statements, err := dump(path, r.words, r.evidence.Unread...)
			r.check(err)
			files[name] = statements
		} else if data, err := os.ReadFile(path); err == nil {
			files[name] = data
		}
	}
	return files
}

func (r *recorder) names() (names []string) {
	for _, pattern := range r.evidence.Files {
		paths, err := filepath.Glob(filepath.Join(r.rig.Home, pattern))
		r.check(err)
		for _, path := range paths {
			names = append(names, strings.TrimPrefix(path, r.rig.Home+"/"))
		}
	}
	return names
}

func (r *recorder) noteFiles(files map[string][]byte) {
	for _, name := range r.names() {
		if data, ok := files[name]; ok {
			r.noteFile(name, data)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		if _, ok := files[name]; !ok {
			r.emit(change{Kind: removes, Name: name})
			delete(r.last, name)
		}
	}
	r.files = files
}

func (r *recorder) noteFile(name string, data []byte) {
	old := r.files[name]
	switch ext := filepath.Ext(name); {
	case isDatabase(name):
		for statement := range bytes.Lines(data) {
			if !bytes.Contains(old, statement) {
				r.emit(change{Kind: executes, Name: name, Text: string(statement)})
			}
		}
	case ext == ".jsonl" || ext == ".log":
		added, grown := bytes.CutPrefix(data, old)
		if !grown {
			r.emit(change{Kind: removes, Name: name})
		}
		for line := range bytes.Lines(added) {
			r.emit(r.content(appends, name, bytes.TrimSuffix(line, []byte("\n"))))
		}
	default:
		c := r.content(writes, name, data)
		if info, err := os.Stat(filepath.Join(r.rig.Home, name)); err == nil {
			c.At = info.ModTime().UnixMilli()
		}
		if pid := gjson.GetBytes(data, "pid"); pid.Exists() && r.aliases.numbers[pid.Raw] == "" {
			r.aliases.add(pid.Int(), pidAlias)
		}
		r.note(name, c)
	}
}

func (r *recorder) content(kind, name string, data []byte) change {
	if gjson.ValidBytes(data) {
		return change{Kind: kind, Name: name, Data: r.words.trim(gjson.ParseBytes(data))}
	}
	return change{Kind: kind, Name: name, Text: string(data)}
}

// note emits c unless it is the last thing said about its subject.
func (r *recorder) note(subject string, c change) {
	if !reflect.DeepEqual(c, r.last[subject]) {
		r.last[subject] = c
		r.emit(c)
	}
}

func (r *recorder) emit(c change) {
	before := r.previous
	r.previous = c
	if (c.Kind == appends || c.Kind == executes) && c.Kind == before.Kind && c.Name == before.Name {
		c.Kind, c.Name = more, ""
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	r.check(encoder.Encode(c))
	r.out.WriteString(r.aliases.apply(line.String()))
}

func (r *recorder) check(err error) {
	if err != nil {
		r.rig.T.Helper()
		r.rig.T.Fatal("record: ", err)
	}
}
