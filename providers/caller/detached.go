package caller

import (
	"maps"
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
	marked, suspects := readMarks(c, chain, k.Sessions)
	for _, s := range spans(c, chain, k) {
		// A CLI that marks its commands did not start one without the marks, whatever terminal that names.
		byVariables := slices.Contains(marked, s.Provider) || !hasMarks(c, s.Provider)
		if startedIn(chain, s, byVariables) {
			suspects = append(suspects, s.key())
		}
	}
	if suspects == nil {
		leftByUnseenAgent := k.Unwatched && leftOnTerminal(chain)
		return nil, marked != nil || hasCommonMark(chain) || leftByUnseenAgent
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

// readMarks returns the CLIs whose marks the processes carry, and the sessions that those name by pid or conversation.
func readMarks(c *catalog.Catalog, chain lineage.Chain, sessions []session.Session) (marked []string, named []session.Key) {
	owners := map[string]string{} // the CLI of each variable
	for _, cli := range slices.Backward(c.All()) {
		for _, variable := range cli.Process.Marks {
			owners[variable] = cli.Name
		}
	}
	variables := slices.Collect(maps.Keys(owners))
	for _, a := range chain {
		for variable, value := range proc.Env(a.PID, variables...) {
			if value != "" {
				marked = append(marked, owners[variable])
				named = append(named, sessionsNamed(sessions, owners[variable], a.PID, value)...)
			}
		}
	}
	return marked, named
}

// sessionsNamed returns the CLI's sessions on this machine whose pid or conversation is value, a variable of the process holder.
func sessionsNamed(sessions []session.Session, cli string, holder int, value string) []session.Key {
	var keys []session.Key
	for _, s := range sessions {
		named := value == s.Conversation || knowsAs(holder, value, s.PID)
		if named && s.Provider == cli && s.Host == session.Local {
			keys = append(keys, s.Key)
		}
	}
	return keys
}

func hasMarks(c *catalog.Catalog, provider string) bool {
	return slices.ContainsFunc(c.All(), func(k *catalog.CLI) bool { return k.Name == provider && len(k.Process.Marks) > 0 })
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
