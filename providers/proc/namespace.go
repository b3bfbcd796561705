package proc

// A process in a container has two pids: the one that we know it by, and an inner one that it
// writes into its files. An inner pid must never be given to [Stat], where it names some other process.

// PIDTable finds processes by the pid that they know themselves by.
// The zero value is ready. It lists the containers' processes once, so use a new one for each search.
type PIDTable struct{ contained map[int][]int }

// Outside returns the process of our own namespace that has the pid. It fails if a container's process has that number here.
func Outside(pid int) (Process, error) {
	if InnerPID(pid) != 0 {
		return Process{}, ErrGone
	}
	return Stat(pid)
}

// Contained returns the processes, one at most from each container, that have an inner pid.
func (t *PIDTable) Contained(innerPID int) []Process {
	if t.contained == nil {
		t.contained = map[int][]int{}
		for _, pid := range containedPIDs() {
			inner := InnerPID(pid)
			t.contained[inner] = append(t.contained[inner], pid)
		}
	}
	var found []Process
	for _, pid := range t.contained[innerPID] {
		if p, err := Stat(pid); err == nil {
			found = append(found, p)
		}
	}
	return found
}

// SeenBy returns the process that the process viewer knows by a pid.
func SeenBy(viewer, pid int) (Process, error) {
	if InnerPID(viewer) == 0 {
		return Stat(pid)
	}
	for _, p := range new(PIDTable).Contained(pid) {
		if PIDNamespace(p.PID) == PIDNamespace(viewer) {
			return p, nil
		}
	}
	return Process{}, ErrGone
}
