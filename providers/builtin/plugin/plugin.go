// Package plugin is AgentDeck's side of a script that runs inside a CLI. The script keeps
// HOME/agentdeck/PID.json up to date and takes commands on PID.sock, so either side may restart.
package plugin

import (
	"bytes"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/providers/localsocket"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

const (
	// clockSlack allows for a process's start time being less exact than a file's.
	clockSlack = 2 * time.Second
	// Timeout bounds a command.
	Timeout = 10 * time.Second
)

//go:embed bridge.ts
var bridge []byte

//go:embed hold.ts
var hold []byte

// HoldModule returns hold.ts, for [Bundle], with the path of the program that it runs. With none, it holds nothing.
func HoldModule(program string) []byte {
	quoted, _ := json.Marshal(program) // a string always encodes
	const declaration = "holdProgram: string = "
	return bytes.Replace(hold, []byte(declaration+`""`), append([]byte(declaration), quoted...), 1)
}

var ownImport = lazy.Regexp(`(?m)^import .* from "\.[./\w]+\.ts";\r?\n`)

// Bundle returns a script, the bridge and the other modules that it imports as one file, which exports only what the script does.
func Bundle(script []byte, modules ...[]byte) []byte {
	imported := bytes.Join(append([][]byte{bridge}, modules...), []byte("\n"))
	whole := slices.Concat(bytes.ReplaceAll(imported, []byte("\nexport "), []byte("\n")), []byte("\n"), script)
	return ownImport().ReplaceAll(whole, nil)
}

func folder(home string) string { return filepath.Join(home, "agentdeck") }

func path(home string, pid int, ext string) string {
	return filepath.Join(folder(home), strconv.Itoa(pid)+ext)
}

// current reports whether a file was written by the process that now has its pid.
func current(path string, started time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && info.ModTime().After(started.Add(-clockSlack))
}

// fromNamespaceOf tells a process's status from that of another container's process with the same pid.
func fromNamespaceOf(status []byte, pid int) bool {
	namespace := gjson.GetBytes(status, "pidNamespace").Str
	return namespace == "" || namespace == proc.PIDNamespace(pid)
}

// Paths returns the files whose change calls for another [Read].
func Paths(a provider.Agent) []string {
	return []string{path(a.Home, a.OwnPID(), ".json"), path(a.Home, a.OwnPID(), ".sock")}
}

// Read returns the agent's status, or nil if it has none, and whether it takes commands.
func Read[T any](a provider.Agent) (status *T, listening bool) {
	file := path(a.Home, a.OwnPID(), ".json")
	data, err := tail.ReadFile(file)
	if err != nil || !current(file, a.Started) {
		return nil, false
	}
	if !fromNamespaceOf(data, a.PID) {
		return nil, false
	}
	if err := json.Unmarshal(data, &status); err != nil {
		return nil, false
	}
	if a.Heard != nil {
		a.Heard()
	}
	return status, status != nil && current(path(a.Home, a.OwnPID(), ".sock"), a.Started)
}

// Find is a [provider.Finder] for the processes that keep a status, and whose command lines are a session's.
func Find(ctx context.Context, cli *rules.Set, home string, files *tail.Watcher, isSession func(args []string) bool, found func([]provider.Found)) error {
	resolver := provider.PIDResolver{Rules: cli, Home: home}
	list := func(time.Time) (all []provider.Found, wait provider.Wait) {
		wait.AddPaths(folder(home))
		entries, _ := os.ReadDir(folder(home)) // it need not exist
		resolver.Restart()
		for _, entry := range entries {
			pid, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
			if err != nil {
				continue
			}
			info, err := entry.Info()
			if err != nil {
				continue
			}
			wrote := func(p proc.Process) bool {
				return current(path(home, pid, ".json"), p.Started) && isSession(proc.Args(p.PID))
			}
			for _, p := range resolver.Find(pid, info.ModTime(), wrote) {
				all = append(all, provider.Found{Key: p.Key()})
				wait.Exits = append(wait.Exits, p.Key())
			}
		}
		return all, wait
	}
	return provider.FindLoop(ctx, files, list, found)
}

// Command is what a script is asked to do. The script refuses it if the session's state is wrong by then.
type Command struct {
	Op           string `json:"op"` // Send or Interrupt
	Conversation string `json:"conversation"`
	Text         string `json:"text,omitempty"`
	Settings     any    `json:"settings,omitempty"`
}

// The commands.
const (
	Send      = "send"
	Interrupt = "interrupt"
)

// Execute has the agent's script carry out a command, with the errors of a [provider.Channel].
func Execute(ctx context.Context, a provider.Agent, command Command) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	conn, err := localsocket.Dial(ctx, path(a.Home, a.OwnPID(), ".sock"))
	if err != nil {
		return provider.Untouched(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := json.NewEncoder(conn).Encode(command); err != nil {
		return message.New("integration_silent", "the integration did not answer: {cause}", err)
	}
	var answer struct{ Refused string }
	if err := json.NewDecoder(conn).Decode(&answer); err != nil {
		return message.New("integration_silent", "the integration did not answer: {cause}", err)
	}
	if answer.Refused != "" {
		return provider.Untouched(errors.New(answer.Refused))
	}
	return nil
}
