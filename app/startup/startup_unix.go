//go:build unix

package startup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Prepare adds the usual places of tools to a PATH that the system made. It must be called before any goroutine starts.
func Prepare() {
	path, set := os.LookupEnv("PATH")
	if !set {
		path = "/usr/bin:/bin"
	}
	home, _ := os.UserHomeDir() // with none, only the shared folders are added
	_ = os.Setenv("PATH", extendPath(path, home, toolDirs(home, os.Getenv("USER"))))
}

// toolDirs lists where Homebrew, MacPorts, Nix and the CLIs' own installers put programs.
func toolDirs(home, user string) []string {
	return []string{
		filepath.Join(home, ".local/bin"), "/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/opt/local/bin",
		filepath.Join(home, ".nix-profile/bin"), filepath.Join(home, ".local/state/nix/profile/bin"),
		filepath.Join("/etc/profiles/per-user", user, "bin"), "/run/current-system/sw/bin", "/nix/var/nix/profiles/default/bin",
		filepath.Join(home, ".npm-global/bin"), filepath.Join(home, ".bun/bin"), filepath.Join(home, ".volta/bin"),
	}
}

// extendPath appends to path those of the folders that exist. A PATH that lacks /usr/bin, or has more than
// the system's folders and the home's, was set on purpose and stays as it is.
func extendPath(path, home string, folders []string) string {
	system := strings.Fields("/usr/bin /bin /usr/sbin /sbin /usr/local/bin /usr/local/sbin /usr/games /usr/local/games /snap/bin")
	dirs := filepath.SplitList(path)
	custom := func(dir string) bool { return !slices.Contains(system, dir) && !strings.HasPrefix(dir, home+"/.") }
	if !slices.Contains(dirs, "/usr/bin") || slices.ContainsFunc(dirs, custom) {
		return path
	}
	for _, dir := range folders {
		if !filepath.IsAbs(dir) || slices.Contains(dirs, dir) {
			continue
		}
		if _, err := os.Stat(dir); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}
