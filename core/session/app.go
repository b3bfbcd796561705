package session

// App is the program that shows a session in place of a terminal. It is empty for a session in a terminal.
type App string

// The apps.
const (
	VSCode        App = "vscode"         // or a fork of it, through the CLI's extension
	DesktopApp    App = "desktop"        // the CLI's own
	RemoteControl App = "remote_control" // a browser or a phone, through a server on this machine
)

// Label says where the session runs, in words.
func (a App) Label() string {
	switch a {
	case VSCode:
		return "an editor"
	case DesktopApp:
		return "its desktop app"
	case RemoteControl:
		return "Remote Control"
	}
	return "an app"
}
