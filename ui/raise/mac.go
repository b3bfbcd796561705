package raise

import (
	"context"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// mac is macOS. A window's id is its app's bundle id, a space, and its tab's tty if that is known.
type mac struct{}

// tabScripts are constant: a tty reaches one as its argument. Given one, a script
// selects that tab. Given none, it prints the tty of the tab in front.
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
	"com.googlecode.iterm2": `on run argv
	tell application id "com.googlecode.iterm2"
		if (count of argv) is 0 then return tty of current session of current window
		repeat with w in windows
			repeat with t in tabs of w
				repeat with s in sessions of t
					if tty of s is item 1 of argv then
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

func (mac) find(_ context.Context, t session.Terminal) (string, error) {
	if app := t.Env["__CFBundleIdentifier"]; app != "" {
		return app + " " + t.TTY, nil
	}
	return "", ErrNoWindow
}

func (mac) titles(context.Context, session.Terminal) []string { return nil }

// activate raises the app even where it fails for the tab, as when the person has not allowed scripting.
func (mac) activate(ctx context.Context, id string) (tabErr error) {
	app, tty, _ := strings.Cut(id, " ")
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
