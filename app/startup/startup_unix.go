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
	_ = os.Setenv("PATH", widen(path, home, usual(home, os.Getenv("USER"))))
}

// usual lists where Homebrew, MacPorts, Nix and the CLIs' own installers put programs.
func usual(home, user string) []string {
	return []string{
		filepath.Join(home, ".local/bin"), "/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/opt/local/bin",
		filepath.Join(home, ".nix-profile/bin"), filepath.Join(home, ".local/state/nix/profile/bin"),
		filepath.Join("/etc/profiles/per-user", user, "bin"), "/run/current-system/sw/bin", "/nix/var/nix/profiles/default/bin",
		filepath.Join(home, ".npm-global/bin"), filepath.Join(home, ".bun/bin"), filepath.Join(home, ".volta/bin"),
	}
}

// widen appends those of the folders that exist. A PATH that lacks /usr/bin, or has more than
// the system's folders and the home's, is somebody's choice and stays as it is.
func widen(path, home string, folders []string) string {
	stock := strings.Fields("/usr/bin /bin /usr/sbin /sbin /usr/local/bin /usr/local/sbin /usr/games /usr/local/games /snap/bin")
	dirs := filepath.SplitList(path)
	chosen := func(dir string) bool { return !slices.Contains(stock, dir) && !strings.HasPrefix(dir, home+"/.") }
	if !slices.Contains(dirs, "/usr/bin") || slices.ContainsFunc(dirs, chosen) {
		return path
	}
	for _, dir := range folders {
		if _, err := os.Stat(dir); err == nil && filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}
