package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// InnerPID returns the pid by which a process in a container knows itself, or 0 if it is in none.
func InnerPID(pid int) int {
	if !inOtherNamespace(pid, "pid") {
		return 0
	}
	status, _ := read(pid, "status") // it may have ended
	_, rest, _ := strings.Cut(string(status), "\nNSpid:")
	line, _, _ := strings.Cut(rest, "\n")
	pids := strings.Fields(line) // outermost first
	if len(pids) < 2 {
		return 0
	}
	inner, _ := strconv.Atoi(pids[len(pids)-1]) // the kernel writes digits
	return inner
}

// PIDNamespace names a process's pid namespace, as in "pid:[4026531836]". It is "" if that cannot be read.
func PIDNamespace(pid int) string { return namespace(pid, "pid") }

func namespace(pid int, kind string) string {
	name, _ := os.Readlink(path(pid, "ns/"+kind)) // another user's is unreadable
	return name
}

var ownNamespaces = sync.OnceValue(func() map[string]string {
	return map[string]string{"pid": namespace(os.Getpid(), "pid"), "mnt": namespace(os.Getpid(), "mnt")}
})

func inOtherNamespace(pid int, kind string) bool {
	name := namespace(pid, kind)
	return name != "" && name != ownNamespaces()[kind]
}

// containedPIDs lists those of the user's processes that are in another pid namespace.
func containedPIDs() []int {
	return slices.DeleteFunc(listPIDs(allPIDs), func(pid int) bool { return !inOtherNamespace(pid, "pid") })
}

// ThroughRoot returns a path by which we reach what a process knows by name, even if only its container has that.
func ThroughRoot(pid int, name string) string {
	if !filepath.IsAbs(name) || !inOtherNamespace(pid, "mnt") {
		return name
	}
	return path(pid, "root") + name
}

// HostPath returns our path for what a process knows by name. The two differ where a container has a
// folder of ours mounted elsewhere. The file need not exist yet. If we have no path for it, name comes back.
func HostPath(pid int, name string) string { return hostPaths(pid, []string{name})[0] }

// hostPaths is [HostPath] for each of the names, which it replaces.
func hostPaths(pid int, names []string) []string {
	if !inOtherNamespace(pid, "mnt") {
		return names
	}
	its := readMounts(pid)
	ours := readMounts(os.Getpid())
	for i, name := range names {
		if filepath.IsAbs(name) {
			names[i] = translate(pid, name, its, ours)
		}
	}
	return names
}

// translate finds name's place within its file system, and then one of our mounts that shows that place.
func translate(pid int, name string, its, ours []mount) string {
	inner, ok := mountOf(its, name)
	if !ok {
		return name
	}
	top, err := os.Stat(path(pid, "root") + inner.point)
	if err != nil {
		return name
	}
	isTop := func(dir string) bool {
		info, err := os.Stat(dir)
		return err == nil && os.SameFile(info, top)
	}
	if isTop(inner.point) {
		return name
	}
	for _, outer := range ours {
		below, ok := pathBelow(outer.root, inner.root)
		dir := filepath.Join(outer.point, below)
		if ok && outer.device == inner.device && isTop(dir) {
			rest, _ := pathBelow(inner.point, name) // mountOf has checked
			return filepath.Join(dir, rest)
		}
	}
	return name
}

// mount says that the folder root of the file system on device shows at point.
type mount struct{ device, root, point string }

// mountEscapes undoes how the kernel writes the characters that would break a line of mountinfo.
var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

func readMounts(pid int) []mount {
	table, _ := read(pid, "mountinfo") // it may have ended
	var mounts []mount
	for line := range strings.Lines(string(table)) {
		f := strings.Split(line, " ")
		if len(f) > 4 {
			mounts = append(mounts, mount{device: f[2], root: mountEscapes.Replace(f[3]), point: mountEscapes.Replace(f[4])})
		}
	}
	return mounts
}

// mountOf returns the deepest mount that holds name. Of two at one point, the later hides the other.
func mountOf(mounts []mount, name string) (deepest mount, found bool) {
	for _, m := range mounts {
		_, holds := pathBelow(m.point, name)
		if holds && len(m.point) >= len(deepest.point) {
			deepest = m
			found = true
		}
	}
	return deepest, found
}

// pathBelow returns name's path from dir, and whether it is dir or below it.
func pathBelow(dir, name string) (string, bool) {
	below, err := filepath.Rel(dir, name)
	return below, err == nil && filepath.IsLocal(below)
}

// ownTerminals is the device of our /dev/pts, or 0.
var ownTerminals = sync.OnceValue(func() uint64 {
	var info unix.Stat_t
	_ = unix.Stat("/dev/pts", &info) // with none, it stays zero
	return info.Dev
})

// containerTTY names a terminal that belongs to a container's own /dev/pts, and returns "" for one of ours.
// Its number is also that of some terminal of ours, so the name is no path, and nothing can be written there by mistake.
// The leader of the session is asked, so that all who share the terminal get the same name.
func containerTTY(leader int, device uint64) string {
	for _, fd := range []string{"fd/0", "fd/2"} {
		var info unix.Stat_t
		if err := unix.Stat(path(leader, fd), &info); err != nil || info.Rdev != device {
			continue
		}
		if info.Dev == ownTerminals() {
			return ""
		}
		return fmt.Sprintf("/dev/pts/%d:%d", unix.Minor(device), info.Dev)
	}
	return ""
}
