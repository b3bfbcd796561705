package providertest

import (
	"os/exec"
	"slices"

	"agentdeck/providers/proc"
)

// containerHome is where a container has the rig's home.
const containerHome = "/mnt"

// contain returns a command that runs argv as a dev container would: in a pid namespace of its own,
// with its own /tmp and /dev/pts, and with the home folder at another path. It shares the network, for the model.
func (r *Rig) contain(argv []string) []string {
	r.T.Helper()
	if _, err := exec.LookPath("bwrap"); err != nil {
		r.T.Fatalf("%v; make conformance installs bubblewrap", err)
	}
	return slices.Concat([]string{
		"bwrap", "--unshare-pid", "--bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp",
		"--bind", r.Root, r.Root, "--bind", Tools(), Tools(), "--bind", r.Home, containerHome, "--setenv", "HOME", containerHome,
	}, argv)
}

// awaitContained returns our pid for the program that the bwrap with the given pid runs.
func (r *Rig) awaitContained(bwrap int) (pid int) {
	r.T.Helper()
	const afterInit = 2
	r.Wait("the container's program", func() bool {
		for _, p := range new(proc.PIDTable).Contained(afterInit) {
			if proc.Descends(p.Key(), bwrap) {
				pid = p.PID
			}
		}
		return pid != 0
	})
	return pid
}
