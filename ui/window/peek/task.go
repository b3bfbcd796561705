//go:build !darwin || cgo

package peek

import (
	"cmp"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/reflow"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// maxEvents is how many of a log's latest events are kept.
const maxEvents = 2000

// retryAfter is the pause after a request that failed.
const retryAfter = 2 * time.Second

// taskPage follows a task's log, and turns to its result when it ends. Reading that here does not remove the task.
type taskPage struct {
	reading
	id, name string
	events   []protocol.TaskEvent
	dropped  bool
	result   *protocol.TaskInfo
	failure  error
	showsLog bool

	logTab, resultTab *kit.Button
}

func newTaskPage(env *kit.Env, s *session.Session) *taskPage {
	p := &taskPage{id: s.ID, name: s.Task, showsLog: true}
	p.reading = newReading(env, p.rows, nil)
	p.view.fromFoot = true
	p.logTab = env.Button(env.Tr("Log"), env.Tr("What the task has done, step by step."), func() { p.turnTo(true) })
	p.resultTab = env.Button(env.Tr("Result"), env.Tr("The last that the task said."), func() { p.turnTo(false) })
	if s.Host != session.Local {
		p.failure = message.New("task_stays_on_host", "its log and result stay on {host}", s.Host)
		return p
	}
	p.follow(protocol.TaskCursor{Name: s.Task})
	return p
}

func (p *taskPage) Title() string {
	if s := p.env.Status.Find(p.id); s != nil {
		return words.Join(words.Standing(p.env.Language, s), p.env.Tr("Task {name}", p.name))
	}
	return p.env.Tr("Task {name}", p.name)
}

func (p *taskPage) Toolbar() fyne.CanvasObject { return kit.Across(p.logTab, p.resultTab) }

func (p *taskPage) Update() {
	p.logTab.SetSelected(p.showsLog)
	p.resultTab.SetSelected(!p.showsLog)
	p.resultTab.SetEnabled(p.result != nil)
}

func (p *taskPage) turnTo(log bool) {
	p.showsLog = log
	p.view.restart(log)
	p.Update()
}

func (p *taskPage) follow(cursor protocol.TaskCursor) {
	kit.Call(p.env, protocol.TaskLog, cursor, func(part protocol.TaskLogPart, err error) {
		p.failure = err
		p.events = append(p.events, part.Events...)
		p.dropped = p.dropped || part.Dropped || len(p.events) > maxEvents
		p.events = p.events[max(0, len(p.events)-maxEvents):]
		if !part.More {
			p.view.update()
		}
		switch {
		case err != nil: // as while AgentDeck restarts, which a task outlives
			p.env.After(retryAfter, func() { p.follow(cursor) })
		case part.More || part.Alive:
			p.follow(protocol.TaskCursor{Name: p.name, From: part.Next, Wait: true})
		default:
			p.fetchResult()
		}
	})
}

func (p *taskPage) fetchResult() {
	kit.Call(p.env, protocol.TaskResult, protocol.TaskSelection{Name: p.name}, func(info protocol.TaskInfo, err error) {
		p.failure = err
		if err != nil {
			p.view.update()
			p.env.After(retryAfter, p.fetchResult)
			return
		}
		p.result = &info
		p.turnTo(false)
	})
}

func (p *taskPage) rows(columns int) []row {
	if !p.showsLog {
		return p.resultRows(columns)
	}
	var rows []row
	if p.dropped {
		rows = remark(p.env.Tr("Earlier steps are left out."), columns)
	}
	for _, e := range p.events {
		line := e.At.In(p.env.Now().Location()).Format("15:04:05") + "  " + strings.TrimSpace(p.kindOf(e)+" "+e.Text)
		rows = append(rows, plainRows(reflow.Wrap(session.PrintableLines(line), columns))...)
	}
	switch {
	case p.failure != nil:
		return append(rows, remark(p.env.Error(p.failure), columns)...)
	case len(rows) == 0:
		return remark(p.env.Tr("Nothing has happened yet."), columns)
	}
	return rows
}

func (p *taskPage) kindOf(e protocol.TaskEvent) string {
	switch e.Kind {
	case "text":
		return ""
	case "refused":
		return p.env.Tr("[{tool} was refused]", e.Tool)
	}
	return "[" + cmp.Or(e.Tool, e.Kind) + "]"
}

func (p *taskPage) resultRows(columns int) (rows []row) {
	if err := p.result.Err(); err != nil {
		rows = remark(p.env.Error(err)+"\n", columns)
	}
	if p.result.Result == "" {
		return append(rows, remark(p.env.Tr("It left no result."), columns)...)
	}
	return append(rows, plainRows(reflow.Wrap(session.PrintableLines(p.result.Result), columns))...)
}
