package proc

import (
	"slices"
)

// TerminalLeaders returns the leader of the session on each of the terminals that has one. Given nil, it does so for every terminal.
func TerminalLeaders(ttys []string) map[string]Process {
	leaders := map[string]Process{}
	pids := mayHaveTerminal()
	slices.Sort(pids)
	for _, pid := range slices.Backward(pids) { // a terminal that is asked for is most likely new
		if ttys != nil && len(leaders) == len(ttys) {
			break
		}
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
	}
	return leaders
}
