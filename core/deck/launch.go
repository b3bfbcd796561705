package deck

import (
	"cmp"
	"path"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

const (
	maxLabel = 80
	maxHint  = 300
)

func openNew(pc *pressContext)    { pc.loadFromHost(PageNew, pc.words().Tr("New"), newItems) }
func openResume(pc *pressContext) { pc.loadFromHost(PageResume, pc.words().Tr("Resume"), resumeItems) }

// loadFromHost loads a machine's choices. If there are hosts, it first asks which.
func (pc *pressContext) loadFromHost(page Page, title string, fill itemMaker) {
	on := func(host string) action {
		return func(pc *pressContext) {
			pc.load(page, title, session.Intent{Op: session.OpChoices, Launch: session.Launch{Host: host}}, fill)
			pc.menu.subject = host
		}
	}
	if len(pc.snapshot.Hosts) == 0 {
		on("")(pc)
		return
	}
	l := pc.words()
	pc.menu = menu{page: PageHost, title: title, subject: l.Tr("Where?"), items: []item{
		{icon: iconHost, label: l.Tr("This machine"), choose: on("")},
	}}
	for _, h := range pc.snapshot.Hosts {
		it := item{icon: iconHost, label: h.Name, choose: on(h.Name)}
		if !h.Offline.IsZero() {
			it.icon = iconOffline
			it.hint = l.Tr("Offline")
		}
		pc.menu.items = append(pc.menu.items, it)
	}
}

// withHost names a starter with its host, as a session's id does.
func withHost(starter, host string) string { return strings.TrimSuffix(starter+"@"+host, "@") }

var errNoCLI = message.New("no_cli_installed", "no agent CLI is on your login shell's PATH")

func newItems(l Language, c session.Choices, _ time.Time) (items []item, _ error) {
	for _, s := range c.Starters {
		openFolders := func(pc *pressContext) { pc.menu = folderMenu(l, s.Name, c) }
		items = append(items, item{icon: iconNew, label: s.Name, hint: s.Label, choose: openFolders})
	}
	if items == nil {
		return nil, errNoCLI
	}
	return items, nil
}

func folderMenu(l Language, starter string, c session.Choices) menu {
	m := menu{page: PageFolder, title: l.Tr("New"), subject: withHost(starter, c.Host)}
	for _, dir := range c.Dirs {
		in := session.Intent{Op: session.OpNew, Launch: session.Launch{Host: c.Host, Starter: starter, Dir: dir}}
		name := folderName(dir)
		m.items = append(m.items, item{icon: iconFolder, label: name, hint: session.Printable(dir, maxHint), choose: openModes(l, in, name, c.Auto)})
	}
	return m
}

func folderName(dir string) string {
	return session.Printable(path.Base(strings.ReplaceAll(dir, `\`, "/")), maxLabel)
}

func resumeItems(l Language, c session.Choices, _ time.Time) (items []item, _ error) {
	for _, s := range c.Starters {
		if s.Resumes {
			in := session.Intent{Op: session.OpHistory, Launch: session.Launch{Host: c.Host, Starter: s.Name}}
			items = append(items, item{icon: iconResume, label: s.Name, hint: s.Label, choose: func(pc *pressContext) {
				pc.load(PageHistory, l.Tr("Resume"), in, pastItems)
				pc.menu.subject = withHost(s.Name, c.Host)
			}})
		}
	}
	if items == nil {
		return nil, errNoCLI
	}
	return items, nil
}

func pastItems(l Language, c session.Choices, now time.Time) (items []item, _ error) {
	for _, p := range c.Past {
		launch := session.Launch{Host: c.Host, Starter: cmp.Or(p.Profile, p.Provider), Conversation: p.ID}
		in := session.Intent{Op: session.OpResume, Launch: launch}
		age, _ := rough.append(nil, max(0, now.Sub(p.At)))
		name := cmp.Or(p.Title, folderName(p.Dir))
		hint := l.Tr("{time} ago", age) + " · " + folderName(p.Dir)
		items = append(items, item{icon: iconResume, label: name, hint: hint, choose: openModes(l, in, name, c.Auto)})
	}
	if items == nil {
		return nil, message.New("deck_no_past_sessions", "it has no past sessions")
	}
	return items, nil
}

func openModes(l Language, in session.Intent, what string, autoAllowed bool) action {
	subject := withHost(in.Launch.Starter, in.Launch.Host) + " · " + what
	safe := item{icon: iconDone, label: l.Tr("SAFE"), hint: l.Tr("Asks before it acts"), choose: start(in, session.Safe)}
	auto := item{icon: iconApproval, label: l.Tr("AUTO"), hint: l.Tr("Acts without asking"), choose: confirmAuto(l, in, subject)}
	if !autoAllowed {
		auto.label = l.Tr("AUTO (off)")
		auto.hint = l.Tr("Needs allow_auto")
		auto.choose = func(pc *pressContext) { pc.fail(session.AutoOff(in.Launch.Host), pc.now) }
	}
	return func(pc *pressContext) {
		pc.menu = menu{page: PageMode, title: l.Tr("Mode"), subject: subject, items: []item{safe, auto}}
	}
}

func confirmAuto(l Language, in session.Intent, subject string) action {
	return func(pc *pressContext) {
		pc.menu = menu{page: PageDanger, title: l.Tr("DANGER"), subject: subject, warning: l.Tr("It will act unasked."), items: []item{
			{icon: iconBack, label: l.Tr("No, cancel"), hint: l.Tr("Nothing starts"), choose: refuse(message.New("deck_not_started", "Not started"))},
			{icon: iconApproval, label: l.Tr("Yes, run AUTO"), hint: l.Tr("Edits, runs anything"), choose: start(in, session.Auto)},
		}}
	}
}

func start(in session.Intent, mode session.Mode) action {
	in.Launch.Mode = mode
	in.Launch.Confirmed = mode == session.Auto
	return func(pc *pressContext) {
		pc.request(in, message.New("deck_starting", "Starting {starter}…", in.Launch.Starter))
	}
}
