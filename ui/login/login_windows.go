package login

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows/registry"

	"agentdeck/core/message"
)

const (
	name   = "AgentDeck"
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Task Manager turns an entry off, by an odd first byte.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

// Enabled reports whether the app starts at login.
func Enabled() bool {
	approval := read(approvedKey)
	return len(read(runKey)) > 0 && (len(approval) == 0 || approval[0]%2 == 0)
}

func read(path string) []byte {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	value := make([]byte, 4096)
	n, _, err := key.GetValue(name, value)
	if err != nil {
		return nil
	}
	return value[:n]
}

// Entry returns where the system's entry is, and what [Set] writes there for program.
func Entry(program string) (place, content string, err error) {
	return `HKEY_CURRENT_USER\` + runKey + `\` + name, command(program) + "\n", nil
}

// Stored returns the entry as it is now, even if Task Manager has turned it off, or "" if there is none.
func Stored() string {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	stored, _, err := key.GetStringValue(name)
	if err != nil {
		return ""
	}
	return stored + "\n"
}

// Set turns the starting of program at login on or off.
func Set(on bool, program string) error {
	err := errors.Join(remove(approvedKey), remove(runKey))
	if err == nil && on {
		err = add(program)
	}
	if err != nil {
		return message.New("start_at_login_unchanged", "cannot change start at login: {cause}", err)
	}
	return nil
}

func remove(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err == nil {
		defer key.Close()
		err = key.DeleteValue(name)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func command(program string) string {
	// The console exe would keep a console open all day.
	windowed := filepath.Join(filepath.Dir(program), "agentdeckw.exe")
	if _, err := os.Stat(windowed); err == nil {
		program = windowed
	}
	return `"` + program + `" --hidden`
}

func add(program string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue(name, command(program))
}
