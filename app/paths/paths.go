// Package paths says where AgentDeck keeps its own files.
package paths

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"agentdeck/providers/localsocket"
)

// shortDir holds the sockets whose paths would be too long. It is not TMPDIR, which differs between launches.
const shortDir = "/tmp"

// Paths are one user's files and folders.
type Paths struct {
	Home string
	// Config is the folder of the config file and the rule files.
	Config string
	// State is the folder of the store, the log and bridge.json.
	State string

	// runDir is the folder of the sockets and locks. It depends on the home
	// folder alone, since a desktop launch, a pane and an ssh command share nothing else.
	runDir string
	// root is the default state folder.
	root string
	// machineDir is this machine's part of root: root itself, or a folder inside it.
	machineDir string
}

// Find returns the present user's paths.
func Find() (Paths, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Paths{}, fmt.Errorf("cannot find your home folder: %w", err)
	}
	home, err = filepath.Abs(home)
	if err != nil {
		return Paths{}, fmt.Errorf("cannot find your home folder: %w", err)
	}
	return Of(home), nil
}

// Of returns the paths that go with a home folder.
func Of(home string) Paths {
	p := Paths{Home: home, Config: appDir(home, configVariable, configDefault), State: appDir(home, stateVariable, stateDefault)}
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	p.root = filepath.Join(home, stateDefault, "agentdeck")
	folder := thisMachine().folderIn(p.root, networked)
	p.machineDir = filepath.Join(p.root, folder)
	p.runDir = p.machineDir
	if folder == "" {
		return p
	}
	stateInHome := strings.HasPrefix(p.State, p.Home+string(filepath.Separator))
	if stateInHome || networked(filepath.Dir(p.State)) {
		p.State = filepath.Join(p.State, folder)
	}
	return p
}

// appDir returns our folder inside the one that a variable names, or else inside home's fallback.
func appDir(home, variable, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "agentdeck")
	}
	return filepath.Join(home, fallback, "agentdeck")
}

// Demo returns the paths of the demo, which shares nothing with the real thing but the config.
func (p Paths) Demo() Paths { return p.instance("demo") }

// instance returns the paths of a separate instance, which has its own state and sockets.
func (p Paths) instance(name string) Paths {
	p.State = filepath.Join(p.State, name)
	p.runDir = filepath.Join(p.runDir, name)
	return p
}

const tunnelPrefix = "connect-"

// Tunnels returns the ports for which agentdeck connect is running.
func (p Paths) Tunnels() (ports []uint16) {
	entries, _ := os.ReadDir(p.runDir) // no folder, no tunnels
	for _, entry := range entries {
		var port uint16
		_, err := fmt.Sscanf(entry.Name(), tunnelPrefix+"%d", &port)
		if err == nil && p.Tunnel(port).Control().InUse() {
			ports = append(ports, port)
		}
	}
	return ports
}

// Tunnel returns the paths of the app that shows a Bridge forwarded to port.
func (p Paths) Tunnel(port uint16) Paths { return p.instance(fmt.Sprint(tunnelPrefix, port)) }

// ConfigFile is the default config file.
func (p Paths) ConfigFile() string { return filepath.Join(p.Config, "config.toml") }

// Rules is the folder of the user's rule files.
func (p Paths) Rules() string { return filepath.Join(p.Config, "rules") }

// Store is the database.
func (p Paths) Store() string { return filepath.Join(p.State, "agentdeck.db") }

// History is the database of what the sessions did.
func (p Paths) History() string { return filepath.Join(p.State, "history.db") }

// Queue is the folder of the prompts that are not delivered yet.
func (p Paths) Queue() string { return filepath.Join(p.State, "queue") }

// Mail is the folder of the boxes.
func (p Paths) Mail() string { return filepath.Join(p.State, "mail") }

// Launch is the folder of the files with which agents are started.
func (p Paths) Launch() string { return filepath.Join(p.State, "launch") }

// Tasks is the folder of the delegated tasks and their output.
func (p Paths) Tasks() string { return filepath.Join(p.State, "tasks") }

// Fans is the folder of the fans' worktrees and records.
func (p Paths) Fans() string { return filepath.Join(p.State, "fans") }

// Foreground is the file that says which agents have held which terminals.
func (p Paths) Foreground() string { return filepath.Join(p.State, "foreground.json") }

// Notified is the file that records what the desktop's notifications have told, and still owe.
func (p Paths) Notified() string { return filepath.Join(p.State, "notified.json") }

// Pushed is like Notified, for a push target.
func (p Paths) Pushed(target string) string {
	return filepath.Join(p.State, "pushed-"+url.QueryEscape(target)+".json")
}

// Log is the log file.
func (p Paths) Log() string { return filepath.Join(p.State, "agentdeck.log") }

// Bridge is the file that holds the Bridge's address and token.
func (p Paths) Bridge() string { return filepath.Join(p.State, "bridge.json") }

// BoardLease is the lock through which an installer borrows the board, from the demo too.
func (p Paths) BoardLease() string { return filepath.Join(p.machineDir, "board.lock") }

// BoardClaim is the lock through which connect has the board ahead of the machine's own deck.
func (p Paths) BoardClaim() string { return filepath.Join(p.machineDir, "board-claim.lock") }

// Reports is the folder of the reports that wait for the coordinator. A reporter finds it as it does the socket.
func (p Paths) Reports() string { return filepath.Join(p.runDir, "reports") }

// Control is the endpoint of the coordinator.
func (p Paths) Control() Endpoint { return p.endpoint("control") }

// Relays is the endpoint on which the coordinator takes the connections of agentdeck run.
func (p Paths) Relays() Endpoint { return p.endpoint("relays") }

// Desktop is the endpoint of the process that has the tray and the window.
func (p Paths) Desktop() Endpoint { return p.endpoint("desktop") }

// Supervisor is the endpoint of the process that keeps the workspace's daemon running.
func (p Paths) Supervisor() Endpoint { return p.endpoint("keeper") }

// Takeover is the endpoint of a start that is taking over from another version.
func (p Paths) Takeover() Endpoint { return p.endpoint("upgrade") }

func (p Paths) endpoint(name string) Endpoint {
	e := Endpoint{home: p.Home, lock: filepath.Join(p.runDir, name+".lock"), socket: filepath.Join(p.runDir, name+".sock")}
	if len(e.socket) > localsocket.MaxPath {
		sum := sha256.Sum256([]byte(p.runDir))
		e.socket = filepath.Join(shortDir, fmt.Sprintf("agentdeck-%d-%x", os.Getuid(), sum[:8]), name+".sock")
	}
	return e
}
