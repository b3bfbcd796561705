//go:build !darwin && !windows

package raise

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
	"agentdeck/ui/bus"
)

//go:embed kwin.js
var kwinScript string

// kwin is KDE's compositor. Only a script that runs inside it can see and raise windows, so each call loads one.
type kwin struct{}

func (k kwin) list(ctx context.Context) ([]window, error) {
	windows, err := k.run(ctx, 0)
	if err != nil {
		return nil, message.New("kwin_silent", "KWin did not run AgentDeck's script: {cause}", err)
	}
	return windows, nil
}

func (k kwin) focus(ctx context.Context, id uint64) error {
	_, err := k.run(ctx, id)
	return err
}

// run activates the window with that id, if there is one, and lists them all.
func (kwin) run(ctx context.Context, id uint64) ([]window, error) {
	conn, err := bus.Connect()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	answers := make(kwinAnswers, 1)
	if err := conn.Export(answers, "/", "agentdeck.KWin"); err != nil {
		return nil, err
	}

	dir, err := os.MkdirTemp(os.Getenv("XDG_RUNTIME_DIR"), "agentdeck-kwin-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "main.js")
	script := fmt.Sprintf("const agentDeckCaller = %q, agentDeckWanted = %d;\n%s", conn.Names()[0], id, kwinScript)
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		return nil, err
	}

	const scripting = "org.kde.kwin.Scripting."
	name := filepath.Base(dir)
	scripts := conn.Object("org.kde.KWin", "/Scripting")
	defer scripts.Call(scripting+"unloadScript", dbus.FlagNoAutoStart|dbus.FlagNoReplyExpected, name)
	if err := scripts.CallWithContext(ctx, scripting+"loadScript", dbus.FlagNoAutoStart, path, name).Err; err != nil {
		return nil, err
	}
	// This runs every script that does not run yet. KWin may give two scripts the same number, so ours cannot be named.
	if err := scripts.CallWithContext(ctx, scripting+"start", dbus.FlagNoAutoStart).Err; err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case text := <-answers:
		var windows []window
		err := json.Unmarshal([]byte(text), &windows)
		return windows, err
	}
}

// kwinAnswers is the object that the script calls.
type kwinAnswers chan string

// Take takes the list of windows, as JSON.
func (a kwinAnswers) Take(windows string) *dbus.Error {
	select {
	case a <- windows:
	default: // only the first counts
	}
	return nil
}
