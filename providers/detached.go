package providers

import (
	"runtime"
	"slices"
	"strconv"
	"strings"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
)

// commonMarks are the variables that show a process to be an agent's, whichever CLI that is.
var commonMarks = []string{"AI_AGENT", labelVariable, LaunchedVariable}

// starterOf finds the agent behind a lineage that has none in it, as after &, nohup, setsid or a
// double fork, from what the processes have inherited. It reports whether an agent started them,
// and returns that agent's own lineage if it is known for sure which.
func (c *Catalog) starterOf(line lineage, k Known) (starter lineage, byAgent bool) {
	if slices.ContainsFunc(line, func(a ancestor) bool { return a.cli != nil || k.session(a) != nil || line.personsShell(a) }) {
		return nil, false // ancestry has the answer
	}
	line = slices.DeleteFunc(slices.Clone(line), func(a ancestor) bool { return !a.livesIn(k.Home) })
	if leader := c.agentsLeader(line, k); leader != nil {
		return leader, true
	}
	marked, suspects := c.readMarks(line, k.Sessions)
	for _, s := range c.spans(line, k) {
		// A CLI that marks its commands did not start one without the marks, whatever terminal that names.
		byVariables := slices.Contains(marked, s.Provider) || !c.hasMarks(s.Provider)
		if line.startedIn(s, byVariables) {
			suspects = append(suspects, s.key())
		}
	}
	if suspects == nil {
		return nil, marked != nil || line.hasCommonMark() || k.Unwatched && line.leftOnTerminal()
	}
	return c.soleSuspect(suspects, marked, k.Sessions), true
}

// soleSuspect returns the lineage of the session that all the evidence names, or nil.
func (c *Catalog) soleSuspect(suspects []session.Key, marked []string, sessions []session.Session) lineage {
	at := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == suspects[0] })
	if at < 0 || len(slices.Compact(suspects)) > 1 || !Alive(sessions[at].Key) {
		return nil
	}
	if slices.ContainsFunc(marked, func(name string) bool { return name != sessions[at].Provider }) {
		return nil
	}
	return c.lineage(sessions[at].PID)
}

// personsShell reports whether a, which is in the lineage, is a shell that a person types into. What
// that has inherited does not count: an agent may have started the editor or the tmux that it is in.
func (l lineage) personsShell(a ancestor) bool {
	if !a.interactive() || a.PID == 1 { // the first process of a container adopts every orphan
		return false
	}
	if runtime.GOOS == "windows" { // which has no terminals or process groups to check
		return true
	}
	return a.TTY != "" && a.Group == a.PID && l.has(a.Session)
}

// agentsLeader returns the lineage of the leader of a process group or
// session that one of the processes is in, if that is an agent or below one.
func (c *Catalog) agentsLeader(line lineage, k Known) lineage {
	for _, a := range line {
		for _, pid := range []int{a.Group, a.Session} {
			if line.has(pid) {
				continue
			}
			leader := c.lineage(pid)
			if slices.ContainsFunc(leader, func(b ancestor) bool { return k.session(b) != nil || b.cli != nil && b.livesIn(k.Home) }) {
				return leader
			}
		}
	}
	return nil
}

// readMarks returns the CLIs whose marks the processes carry, and the sessions that those name by pid or conversation.
func (c *Catalog) readMarks(line lineage, sessions []session.Session) (marked []string, named []session.Key) {
	var names []string
	for _, k := range c.clis {
		names = append(names, k.Process.Marks...)
	}
	for _, a := range line {
		for name, value := range proc.Env(a.PID, names...) {
			if value == "" {
				continue
			}
			k := c.clis[slices.IndexFunc(c.clis, func(k *cli) bool { return slices.Contains(k.Process.Marks, name) })]
			marked = append(marked, k.Name)
			for _, s := range sessions {
				if s.Provider == k.Name && s.Host == session.Local && (value == s.Conversation || value == strconv.Itoa(s.PID)) {
					named = append(named, s.Key)
				}
			}
		}
	}
	return marked, named
}

func (c *Catalog) hasMarks(provider string) bool {
	return slices.ContainsFunc(c.clis, func(k *cli) bool { return k.Name == provider && len(k.Process.Marks) > 0 })
}

func (l lineage) hasCommonMark() bool {
	for _, a := range l {
		for _, value := range proc.Env(a.PID, commonMarks...) {
			if value != "" {
				return true
			}
		}
	}
	return false
}

// spans returns those in the log, and one for each agent in the foreground of a terminal that the log
// has missed. It returns none for processes that show no sign of a terminal, as under a hotkey daemon.
func (c *Catalog) spans(line lineage, k Known) []span {
	if !slices.ContainsFunc(line, ancestor.fromTerminal) {
		return nil
	}
	logged := k.Foreground.all()
	spans := logged
	for _, p := range proc.InForeground() {
		if slices.ContainsFunc(logged, func(s span) bool { return s.Session == p.Session && s.Until.IsZero() }) {
			continue
		}
		args := proc.Args(p.PID)
		i := slices.IndexFunc(c.clis, func(its *cli) bool { return its.Process.Match(args) != rules.NoMatch })
		if i >= 0 && (ancestor{Process: p}).livesIn(k.Home) {
			spans = append(spans, newSpan(p, c.clis[i].Name))
		}
	}
	return spans
}

func (a ancestor) fromTerminal() bool {
	isTerminal := func(file string) bool {
		return strings.HasPrefix(file, "/dev/pts/") || strings.HasPrefix(file, "/dev/tty")
	}
	mayHaveClosed := a.Session > 0 && !Runs(a.Session)
	return a.TTY != "" || mayHaveClosed || terminalDigest(a.PID) != "" || slices.ContainsFunc(proc.OpenFiles(a.PID), isTerminal)
}

// startedIn reports whether the oldest process that came from a span's terminal began during the span.
// One that has left the terminal's session counts only if byVariables is set, by its variables or open files.
func (l lineage) startedIn(s span, byVariables bool) bool {
	if !slices.ContainsFunc(l, func(a ancestor) bool { return s.covers(a.Started) }) {
		return false
	}
	for _, a := range slices.Backward(l) {
		if a.Session == s.Session || byVariables && a.inherits(s) {
			return s.covers(a.Started)
		}
	}
	return false
}

func (a ancestor) inherits(s span) bool {
	if s.Variables != "" && terminalDigest(a.PID) == s.Variables {
		return true
	}
	return s.TTY != "" && slices.Contains(proc.OpenFiles(a.PID), s.TTY)
}

// leftOnTerminal reports whether the caller is what remains on a terminal of a job that has ended.
func (l lineage) leftOnTerminal() bool {
	return len(l) > 0 && l[0].TTY != "" && !l.has(l[0].Session) && !Runs(l[0].Group)
}
