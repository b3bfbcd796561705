package proc

import (
	"slices"
)

// TerminalLeaders returns the leader of the session on each of the terminals that has one. Given nil, it does so for every terminal.
func TerminalLeaders(ttys []string) map[string]Process {
	leaders := map[string]Process{}
	for pid := range newestFirst {
		p, err := Stat(pid)
		if err != nil || p.TTY == "" || ttys != nil && !slices.Contains(ttys, p.TTY) {
			continue
		}
		if _, ok := leaders[p.TTY]; ok {
			continue
		}
		if leader, err := Stat(p.Session); err == nil {
			leaders[p.TTY] = leader
		}
		if ttys != nil && len(leaders) == len(ttys) {
			break
		}
	}
	return leaders
}

// newestFirst yields the pids that may have a terminal, some twice. A terminal that is
// asked for is most likely new, so the latest pids are tried before all are listed.
func newestFirst(yield func(int) bool) {
	const tries = 32
	last := lastPID()
	if _, confined := testRoot(); confined {
		last = 0
	}
	for pid := last; pid > max(last-tries, 0); pid-- {
		if !yield(pid) {
			return
		}
	}
	pids := listPIDs(mayHaveTerminal)
	slices.Sort(pids)
	for _, pid := range slices.Backward(pids) {
		if !yield(pid) {
			return
		}
	}
}
