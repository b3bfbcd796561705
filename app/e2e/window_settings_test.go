//go:build e2e && linux

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/hardware/boardtest"
)

func (r *rig) homeFile(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Home, name)) // a missing one is empty
	return string(data)
}

func (r *rig) awaitApproval(waits bool) {
	r.T.Helper()
	r.Await("the approvals to change", func(s deck.Status) bool {
		return waits == slices.ContainsFunc(s.Problems, func(m message.Message) bool { return m.Code == message.AwaitsApproval })
	})
}

// inDialog clicks a button of the dialog that asks for approval.
func (d *desktop) inDialog(label string) {
	d.T.Helper()
	d.clickAt(d.readBeside(label, d.read("Not now")))
}

func TestTheWelcomeSetsUpAndIsShownOnce(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	app := d.StartApp()
	d.activate(d.deckWindow())
	d.read("Welcome to AgentDeck")
	d.clickAt(d.readBeside("Install", d.read("You get AgentDeck in the tray as soon as you log in.")))
	d.Wait("the entry that starts it at login", func() bool { return d.homeFile(".config/autostart/agentdeck.desktop") != "" })
	d.screenshot("welcome")
	d.clickOn("Remove")
	d.Wait("the entry to go", func() bool { return d.homeFile(".config/autostart/agentdeck.desktop") == "" })
	d.clickOn("Send a test notification")
	notifications.await(1)

	d.Run("quit")
	d.Must(app.Wait())
	d.StartApp()
	d.read("Settings")
}

func TestSettingsChangeOneKeyAndOnlyAClickApproves(t *testing.T) {
	const config, mine = ".config/agentdeck/config.toml", "# mine\n[deck]\nmotion = false # still\n"
	pushed := make(chan string, 1)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the test reads what came
		pushed <- string(body)
	}))
	defer webhook.Close()
	d := newDesktop(t)
	d.Write(config, []byte(mine))
	d.StartApp()
	d.activate(d.deckWindow())
	d.clickOn("Get started")
	d.clickOn("Settings")

	d.clickAt(d.readBeside("Change…", d.read("Hotkey")))
	d.read("Waiting for keys…")
	d.xdotool("key", "ctrl+alt+w")
	d.awaitPrefs("the new hotkey", func(p prefs.Prefs) bool { return p.Hotkey == "ctrl+alt+w" })

	d.clickOn("Permissions")
	d.clickOn("Allow Auto mode")
	d.read("Agents may be started in Auto mode, where they act without asking")
	d.awaitApproval(true)
	d.screenshot("approval")
	d.inDialog("Reject and undo")
	d.awaitApproval(false)
	d.clickOn("Allow Auto mode")
	d.awaitApproval(true)
	d.inDialog("Approve")
	d.awaitApproval(false)
	if got, want := d.homeFile(config), "allow_auto = true\n"+mine; got != want {
		t.Errorf("the config is %q, want %q", got, want)
	}

	d.clickOn("Notifications")
	d.clickOn("Add a push target…")
	d.read("Webhook")
	d.xdotool("type", webhook.URL+"/topic")
	d.xdotool("key", "Return")
	d.read("Approve this change?")
	d.inDialog("Approve")
	d.awaitApproval(false)
	d.clickAt(d.readBeside("Send a test", d.read("Remove")))
	d.Wait("the push", func() bool { return len(pushed) > 0 })
	if body := <-pushed; !strings.Contains(body, "A test from AgentDeck") {
		t.Errorf("the target got %q", body)
	}

	d.clickOn("Health")
	d.read("Tray icon")
	d.screenshot("health")
}

func TestSettingsInstallTheBoardsFirmware(t *testing.T) {
	board, d := boardtest.New(t), newDesktop(t)
	d.setDevice(board.Port, "")
	board.Plug()
	d.StartApp()
	d.awaitBoard(session.BoardConnected)
	d.activate(d.deckWindow())
	d.clickOn("Get started")
	d.clickOn("Settings")
	d.clickOn("USB board")
	d.clickOn("Install the firmware")
	d.read("Installed and verified.")
	d.awaitBoard(session.BoardConnected)
	d.screenshot("board")
}

// peekInTheDemo opens a screen, a question, a task and the mail, in the order in which the script gives them.
func (d *desktop) peekInTheDemo() {
	find := func(title, button string) {
		d.xdotool("key", "ctrl+f", "Escape", "ctrl+f")
		d.xdotool("type", title)
		d.read(button)
		d.xdotool("key", "Down", "space")
	}
	find("fix login", "Needs approval for Bash")
	d.read("Run this command?")
	d.screenshot("demo-peek")
	d.answer("Yes", func() bool { return d.shows("Answered “Yes”") })
	find("totals", "Answer…")
	d.answer("For each line", func() bool { return d.shows("Sessions") })
	find("review", "review-cart")
	d.read("The change is sound. An empty cart has no test; add one to cart/total_test.go.") // once its log has ended
	d.screenshot("demo-task")
	d.xdotool("key", "ctrl+f", "Escape")
	d.clickOn("Read it")
	d.read("I have left a note in the test.")
	d.screenshot("demo-mail")
}

func TestTheDemoShowsEachScreenAndChangesNothing(t *testing.T) {
	d := newDesktop(t)
	d.Spawn("demo")
	d.xdotool("windowmove", "--sync", d.deckWindow(), 20, 60) // clear of the notifications
	d.activate(d.deckWindow())
	d.read("Settings")
	d.peekInTheDemo()
	d.xdotool("key", "ctrl+n")
	d.read("/src/shop")
	d.screenshot("demo-new")
	d.xdotool("type", "hello")
	d.xdotool("key", "ctrl+Return")
	d.clickOn("Today")
	d.read("Sessions of the day")
	d.screenshot("demo-today")
	d.xdotool("key", "ctrl+r")
	d.read("Resume a conversation")
	d.read("rotate the API keys")
	d.screenshot("demo-resume")
	d.xdotool("key", "Return", "Return")
	d.Wait("two more scripted agents", func() bool {
		listed := d.Run("status", "--demo", "--json")
		return strings.Contains(listed, `"shop"`) && strings.Contains(listed, "rotate the API keys")
	})
	d.clickOn("Settings")
	d.clickOn("Integrations")
	d.clickOn("Install")
	d.read("Remove")
	d.clickOn("Permissions")
	d.clickOn("Let me answer agents' requests in AgentDeck")
	d.inDialog("Approve")
	d.awaitGone("Not now")
	if left, _ := filepath.Glob(filepath.Join(d.Home, ".config", "a[gu]*", "*")); left != nil || d.homeFile(".zshrc") != "" {
		t.Errorf("the demo wrote %q, or a shell's file", left)
	}
}
