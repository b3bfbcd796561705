package caller

import (
	"runtime"
	"slices"
	"strconv"
	"strings"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/lineage"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
)

// commonMarks are the variables that show a process to be an agent's, whichever CLI that is.
var commonMarks = []string{"AI_AGENT", marker.LabelVariable, marker.LaunchedVariable}

// starterOf finds the agent behind a lineage that has none in it, as after &, nohup, setsid or a
// double fork, from what the processes have inherited. It reports whether an agent started them,
// and returns that agent's own lineage if it is known for sure which.
func starterOf(c *catalog.Catalog, line lineage.Chain, k Known) (starter lineage.Chain, byAgent bool) {
	if slices.ContainsFunc(line, func(a lineage.Ancestor) bool { return a.IsCLI() || k.session(a) != nil || personsShell(line, a) }) {
		return nil, false // ancestry has the answer
	}
	line = slices.DeleteFunc(slices.Clone(line), func(a lineage.Ancestor) bool { return !livesIn(a, k.Home) })
	if leader := agentsLeader(c, line, k); leader != nil {
		return leader, true
	}
	marked, suspects := readMarks(c, line, k.Sessions)
	for _, s := range spans(c, line, k) {
		// A CLI that marks its commands did not start one without the marks, whatever terminal that names.
		byVariables := slices.Contains(marked, s.Provider) || !hasMarks(c, s.Provider)
		if startedIn(line, s, byVariables) {
			suspects = append(suspects, s.key())
		}
	}
	if suspects == nil {
		return nil, marked != nil || hasCommonMark(line) || k.Unwatched && leftOnTerminal(line)
	}
	return soleSuspect(c, suspects, marked, k.Sessions), true
}

// soleSuspect returns the lineage of the session that all the evidence names, or nil.
func soleSuspect(c *catalog.Catalog, suspects []session.Key, marked []string, sessions []session.Session) lineage.Chain {
	at := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == suspects[0] })
	if at < 0 || len(slices.Compact(suspects)) > 1 || !proc.Alive(sessions[at].Key) {
		return nil
	}
	if slices.ContainsFunc(marked, func(name string) bool { return name != sessions[at].Provider }) {
		return nil
	}
	return c.Lineage(sessions[at].PID)
}

// personsShell reports whether a, which is in the lineage, is a shell that a person types into. What
// that has inherited does not count: an agent may have started the editor or the tmux that it is in.
func personsShell(l lineage.Chain, a lineage.Ancestor) bool {
	if !a.Interactive() || a.PID == 1 { // the first process of a container adopts every orphan
		return false
	}
	if runtime.GOOS == "windows" { // which has no terminals or process groups to check
		return true
	}
	return a.TTY != "" && a.Group == a.PID && l.Has(a.Session)
}

// agentsLeader returns the lineage of the leader of a process group or
// session that one of the processes is in, if that is an agent or below one.
func agentsLeader(c *catalog.Catalog, line lineage.Chain, k Known) lineage.Chain {
	for _, a := range line {
		for _, pid := range []int{a.Group, a.Session} {
			if line.Has(pid) {
				continue
			}
			leader := c.Lineage(pid)
			if slices.ContainsFunc(leader, func(b lineage.Ancestor) bool { return k.session(b) != nil || b.IsCLI() && livesIn(b, k.Home) }) {
				return leader
			}
		}
	}
	return nil
}

// readMarks returns the CLIs whose marks the processes carry, and the sessions that those name by pid or conversation.
func readMarks(c *catalog.Catalog, line lineage.Chain, sessions []session.Session) (marked []string, named []session.Key) {
	var names []string
	for _, k := range c.All() {
		names = append(names, k.Process.Marks...)
	}
	for _, a := range line {
		for name, value := range proc.Env(a.PID, names...) {
			if value == "" {
				continue
			}
			k := c.All()[slices.IndexFunc(c.All(), func(k *catalog.CLI) bool { return slices.Contains(k.Process.Marks, name) })]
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

func hasMarks(c *catalog.Catalog, provider string) bool {
	return slices.ContainsFunc(c.All(), func(k *catalog.CLI) bool { return k.Name == provider && len(k.Process.Marks) > 0 })
}

func hasCommonMark(l lineage.Chain) bool {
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
func spans(c *catalog.Catalog, line lineage.Chain, k Known) []span {
	if !slices.ContainsFunc(line, fromTerminal) {
		return nil
	}
	logged := k.Foreground.all()
	spans := logged
	for _, p := range proc.InForeground() {
		if slices.ContainsFunc(logged, func(s span) bool { return s.Session == p.Session && s.Until.IsZero() }) {
			continue
		}
		args := proc.Args(p.PID)
		i := slices.IndexFunc(c.All(), func(its *catalog.CLI) bool { return its.Process.Match(args) != rules.NoMatch })
		if i >= 0 && livesIn(lineage.Ancestor{Process: p}, k.Home) {
			spans = append(spans, newSpan(p, c.All()[i].Name))
		}
	}
	return spans
}

func fromTerminal(a lineage.Ancestor) bool {
	isTerminal := func(file string) bool {
		return strings.HasPrefix(file, "/dev/pts/") || strings.HasPrefix(file, "/dev/tty")
	}
	mayHaveClosed := a.Session > 0 && !proc.Exists(a.Session)
	return a.TTY != "" || mayHaveClosed || terminalDigest(a.PID) != "" || slices.ContainsFunc(proc.OpenFiles(a.PID), isTerminal)
}

// startedIn reports whether the oldest process that came from a span's terminal began during the span.
// One that has left the terminal's session counts only if byVariables is set, by its variables or open files.
func startedIn(l lineage.Chain, s span, byVariables bool) bool {
	if !slices.ContainsFunc(l, func(a lineage.Ancestor) bool { return s.covers(a.Started) }) {
		return false
	}
	for _, a := range slices.Backward(l) {
		if a.Session == s.Session || byVariables && inherits(a, s) {
			return s.covers(a.Started)
		}
	}
	return false
}

func inherits(a lineage.Ancestor, s span) bool {
	if s.Variables != "" && terminalDigest(a.PID) == s.Variables {
		return true
	}
	return s.TTY != "" && slices.Contains(proc.OpenFiles(a.PID), s.TTY)
}

// leftOnTerminal reports whether the caller is what remains on a terminal of a job that has ended.
func leftOnTerminal(l lineage.Chain) bool {
	return len(l) > 0 && l[0].TTY != "" && !l.Has(l[0].Session) && !proc.Exists(l[0].Group)
}
