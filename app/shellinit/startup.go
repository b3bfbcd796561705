package shellinit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// StartupFile returns the file that the shell reads whenever a terminal opens, or "" if that cannot be told.
func (s Shell) StartupFile(home string) string {
	config := folderFromEnv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	switch s.Name {
	case "bash":
		return bashStartupFile(home, runtime.GOOS)
	case "zsh":
		return filepath.Join(folderFromEnv("ZDOTDIR", home), ".zshrc")
	case "fish":
		return filepath.Join(config, "fish", "config.fish")
	}
	return powerShellProfile(config)
}

// InUse reports whether the person seems to use the shell: it is their login shell, or is installed and has been set up.
func (s Shell) InUse(home string) bool {
	if strings.TrimSuffix(filepath.Base(os.Getenv("SHELL")), ".exe") == s.Program {
		return true
	}
	usualOnWindows := runtime.GOOS == "windows" && s.Name == "powershell"
	return onPath(s.Program) && (usualOnWindows || exists(s.StartupFile(home)))
}

// bashStartupFile allows for macOS, whose terminals start login shells. Those read only the first of three files that exists.
func bashStartupFile(home, system string) string {
	if system != "darwin" {
		return filepath.Join(home, ".bashrc")
	}
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		if path := filepath.Join(home, name); exists(path) {
			return path
		}
	}
	return filepath.Join(home, ".bash_profile")
}

func folderFromEnv(variable, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return fallback
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}
