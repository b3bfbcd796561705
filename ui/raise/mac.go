package raise

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// mac is macOS. A window's id is its app's bundle id, a space, and its tab's tty if that is known.
// For a program in no bundle, it is a pid alone.
type mac struct{}

// tabScripts are constant: a tty reaches one as its argument. Given one, a script
// selects that tab. Given none, it prints the tty of the tab in front.
// iTerm2 shows the panes of tmux -CC as tabs with no tty, and so also takes a pane's id.
var tabScripts = map[string]string{
	"com.apple.Terminal": `on run argv
	tell application id "com.apple.Terminal"
		if (count of argv) is 0 then return tty of selected tab of front window
		repeat with w in windows
			repeat with t in tabs of w
				if tty of t is item 1 of argv then
					set selected of t to true
					set miniaturized of w to false
					set index of w to 1
					activate
					return
				end if
			end repeat
		end repeat
	end tell
	error "no such tab"
end run`,
	"com.mitchellh.ghostty": `on run argv
	tell application id "com.mitchellh.ghostty"
		if (count of argv) is 0 then return tty of focused terminal of selected tab of front window
		focus (first terminal whose tty is item 1 of argv)
	end tell
end run`,
	iTerm: `on run argv
	tell application id "com.googlecode.iterm2"
		if (count of argv) is 0 then return tty of current session of current window
		repeat with w in windows
			repeat with t in tabs of w
				repeat with s in sessions of t
					tell s to set thePane to (variable named "tmuxWindowPane")
					if tty of s is item 1 of argv or "%" & thePane is item 1 of argv then
						select s
						select t
						select w
						activate
						return
					end if
				end repeat
			end repeat
		end repeat
	end tell
	error "no such tab"
end run`,
}

// activateProcess brings the program with a pid forward, with all its windows. It needs no consent.
const activateProcess = `function run(argv) {
	ObjC.import("AppKit");
	$.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(argv[0])).activateWithOptions(3);
}`

const iTerm = "com.googlecode.iterm2"

func (mac) find(ctx context.Context, t session.Terminal) (string, error) {
	app := macApp(ctx, t)
	switch {
	case app == iTerm && t.ControlledPane != "":
		return app + " " + t.ControlledPane, nil
	case app != "":
		return app + " " + t.TTY, nil
	case t.TTY == "" && t.Programs == nil && len(t.PIDs) == 1: // no terminal, but our own window
		return strconv.Itoa(t.PIDs[0]), nil
	}
	return "", ErrNoWindow
}

// macApp returns the bundle id of the terminal's app, or "". The system hides the
// variables of its own programs, such as zsh and ssh, and then the emulator's file tells.
func macApp(ctx context.Context, t session.Terminal) string {
	if app := t.Env["__CFBundleIdentifier"]; app != "" {
		return app
	}
	for _, program := range t.Programs {
		if strings.HasPrefix(filepath.Base(program), "iTermServer") { // which is copied out of the bundle
			return iTerm
		}
		if bundle, _, found := strings.Cut(program, ".app/Contents/"); found { // the outermost, since helpers are bundles too
			app, _ := output(ctx, "plutil", "-extract", "CFBundleIdentifier", "raw", bundle+".app/Contents/Info.plist") // a failure names none
			return app
		}
	}
	return ""
}

func (mac) titles(context.Context, session.Terminal) []string { return nil }

// activate raises the app even where it fails for the tab, as when the person has not allowed scripting.
func (mac) activate(ctx context.Context, id string) (tabErr error) {
	app, tty, inBundle := strings.Cut(id, " ")
	if !inBundle {
		_, err := output(ctx, "osascript", "-l", "JavaScript", "-e", activateProcess, "--", id)
		return err
	}
	if script := tabScripts[app]; script != "" && tty != "" {
		_, err := output(ctx, "osascript", "-e", script, "--", tty)
		if err == nil {
			return nil
		}
		tabErr = message.New("tab_needs_consent", "the tab was not selected; allow AgentDeck under Privacy & Security > Automation: {cause}", err)
	}
	if _, err := output(ctx, "open", "-b", app); err != nil {
		return err
	}
	return tabErr
}

var bundleID = lazy.Regexp(`(?i)bundleID\w*"?="([^" ]+)"`)

func (mac) front(ctx context.Context) string {
	serial, _ := output(ctx, "lsappinfo", "front") // with no answer, nothing matches below
	info, _ := output(ctx, "lsappinfo", "info", "-only", "bundleid", serial)
	m := bundleID().FindStringSubmatch(info)
	if m == nil {
		return ""
	}
	var tty string
	if script := tabScripts[m[1]]; script != "" {
		tty, _ = output(ctx, "osascript", "-e", script) // the app alone will do
	}
	return m[1] + " " + tty
}

// shows never knows: only a script could say, and one may ask for consent, which nothing but a press should do.
func (mac) shows(context.Context, session.Terminal) bool { return false }
