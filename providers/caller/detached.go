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
)

// commonMarks are the variables that show a process to be an agent's, whichever CLI that is.
var commonMarks = []string{"AI_AGENT", marker.LabelVariable, marker.LaunchedVariable}

// starterOf finds the agent behind a lineage that has none in it, as after &, nohup, setsid or a
// double fork, from what the processes have inherited. It reports whether an agent started them,
// and returns that agent's own lineage if it is known for sure which.
func starterOf(c *catalog.Catalog, chain lineage.Chain, k Known) (starter lineage.Chain, byAgent bool) {
	decides := func(a lineage.Ancestor) bool { return a.IsCLI() || k.session(a) != nil || personsShell(chain, a) }
	if slices.ContainsFunc(chain, decides) {
		return nil, false // ancestry has the answer
	}
	chain = slices.DeleteFunc(slices.Clone(chain), func(a lineage.Ancestor) bool { return !livesIn(a, k.Home) })
	leader := agentsLeader(c, chain, k)
	if leader != nil {
		return leader, true
	}
	marks, suspects := readMarks(c, chain, k.Sessions)
	for _, s := range spans(c, chain, k) {
		// A CLI that marks its commands did not start one without the marks, whatever terminal that names.
		own := marksOf(c, s.Provider)
		byVariables := own == nil || slices.ContainsFunc(marks, func(mark string) bool { return slices.Contains(own, mark) })
		if startedIn(chain, s, byVariables) {
			suspects = append(suspects, s.key())
		}
	}
	if suspects == nil {
		leftByUnseenAgent := k.Unwatched && leftOnTerminal(chain)
		return nil, marks != nil || hasCommonMark(chain) || leftByUnseenAgent
	}
	return soleSuspect(c, suspects, marks, k.Sessions), true
}

// soleSuspect returns the lineage of the session that all the evidence names, or nil.
func soleSuspect(c *catalog.Catalog, suspects []session.Key, marks []string, sessions []session.Session) lineage.Chain {
	at := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == suspects[0] })
	if at < 0 || len(slices.Compact(suspects)) > 1 || !proc.Alive(sessions[at].Key) {
		return nil
	}
	own := marksOf(c, sessions[at].Provider)
	if slices.ContainsFunc(marks, func(mark string) bool { return !slices.Contains(own, mark) }) {
		return nil
	}
	return c.Lineage(sessions[at].PID)
}

// personsShell reports whether a, which is in the lineage, is a shell that a person types into. What
// that has inherited does not count: an agent may have started the editor or the tmux that it is in.
func personsShell(chain lineage.Chain, a lineage.Ancestor) bool {
	if !a.Interactive() || a.PID == 1 { // the first process of a container adopts every orphan
		return false
	}
	if runtime.GOOS == "windows" { // which has no terminals or process groups to check
		return true
	}
	return a.TTY != "" && a.Group == a.PID && chain.Has(a.Session)
}

// agentsLeader returns the lineage of the leader of a process group or
// session that one of the processes is in, if that is an agent or below one.
func agentsLeader(c *catalog.Catalog, chain lineage.Chain, k Known) lineage.Chain {
	isAgent := func(a lineage.Ancestor) bool { return k.session(a) != nil || a.IsCLI() && livesIn(a, k.Home) }
	for _, a := range chain {
		for _, pid := range []int{a.Group, a.Session} {
			if chain.Has(pid) {
				continue
			}
			leader := c.Lineage(pid)
			if slices.ContainsFunc(leader, isAgent) {
				return leader
			}
		}
	}
	return nil
}

// readMarks returns the CLIs' marks that the processes carry, and the sessions that those name by pid or conversation.
func readMarks(c *catalog.Catalog, chain lineage.Chain, sessions []session.Session) (marks []string, named []session.Key) {
	var variables []string
	for _, cli := range c.All() {
		variables = append(variables, cli.Process.Marks...)
	}
	for _, a := range chain {
		for mark, value := range proc.Env(a.PID, variables...) {
			if value == "" {
				continue
			}
			marks = append(marks, mark)
			for _, s := range sessions {
				canSetIt := s.Host == session.Local && slices.Contains(marksOf(c, s.Provider), mark)
				if canSetIt && (value == s.Conversation || knowsAs(a.PID, value, s.PID)) {
					named = append(named, s.Key)
				}
			}
		}
	}
	return marks, named
}

// marksOf lists the variables that a CLI sets for its commands. A CLI that is built on another may set that one's too.
func marksOf(c *catalog.Catalog, provider string) []string {
	var marks []string
	for _, cli := range c.All() {
		if cli.Name == provider {
			marks = append(marks, cli.Process.Marks...)
		}
	}
	return marks
}

func hasCommonMark(chain lineage.Chain) bool {
	for _, a := range chain {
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
func spans(c *catalog.Catalog, chain lineage.Chain, k Known) []span {
	if !slices.ContainsFunc(chain, fromTerminal) {
		return nil
	}
	logged := k.Foreground.all()
	all := logged
	for _, p := range proc.InForeground() {
		if slices.ContainsFunc(logged, func(s span) bool { return s.Session == p.Session && s.Until.IsZero() }) {
			continue
		}
		cli := c.Recognize(proc.Args(p.PID))
		if cli.Session && livesIn(lineage.Ancestor{Process: p}, k.Home) {
			all = append(all, newSpan(p, cli.Name))
		}
	}
	return all
}

func fromTerminal(a lineage.Ancestor) bool {
	isTerminal := func(file string) bool {
		return strings.HasPrefix(file, "/dev/pts/") || strings.HasPrefix(file, "/dev/tty")
	}
	mayHaveClosed := a.Session > 0 && !proc.Exists(a.Session)
	hasVariables := hasTerminalType(a.PID) || terminalDigest(a.PID) != ""
	return a.TTY != "" || mayHaveClosed || hasVariables || slices.ContainsFunc(proc.OpenFiles(a.PID), isTerminal)
}

// startedIn reports whether the oldest process that came from a span's terminal began during the span.
// One that has left the terminal's session counts only if byVariables is set, by its variables or open files.
func startedIn(chain lineage.Chain, s span, byVariables bool) bool {
	if !slices.ContainsFunc(chain, func(a lineage.Ancestor) bool { return s.covers(a.Started) }) {
		return false
	}
	for _, a := range slices.Backward(chain) {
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
	if isDetached(a) && s.Environment.passedTo(a) {
		return true
	}
	return s.TTY != "" && slices.Contains(proc.OpenFiles(a.PID), s.TTY)
}

// leftOnTerminal reports whether the caller is what remains on a terminal of a job that has ended.
func leftOnTerminal(chain lineage.Chain) bool {
	return len(chain) > 0 && chain[0].TTY != "" && !chain.Has(chain[0].Session) && !proc.Exists(chain[0].Group)
}

// knowsAs reports whether the pid in a process's variable, which in a container is an inner one, is that of the process want.
func knowsAs(viewer int, value string, want int) bool {
	pid, err := strconv.Atoi(value)
	if err != nil {
		return false
	}
	p, err := proc.SeenBy(viewer, pid)
	return err == nil && p.PID == want
}

// isDetached reports whether a process has no terminal, and is outside its parent's session. One with a
// terminal is another tab's, and one in its parent's session got its variables from that parent.
func isDetached(a lineage.Ancestor) bool {
	parent, err := proc.Stat(a.Parent)
	return a.TTY == "" && (err != nil || parent.Session != a.Session)
}
