package conformance

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// oddText sends prompts as people write and paste them, in a terminal of the usual size.
func oddText(d *desk, cli *providertest.Agent) {
	defer cli.Resize(80, 24)()
	for _, text := range []string{
		"-t 'a' \"b\"; #{pane_id} $(touch x) 修复 😀\n\n!ls\n/quit \\",
		"mail it to @nobody",
		"# Task\nPaint the fence.",
		"name        size",
		"Fix this:\n" + strings.Repeat("─", 20) + "\n2 tests failed",
		"── report ──\n" + strings.Repeat("─", 80),
		"1. Yes\n2. No",
		"a family 👨\u200d👩\u200d👧, and می\u200cخواهم",
		steps(6), steps(12), steps(40),
		strings.Repeat("wrapped ", 95) + "end",
		strings.Repeat("very long ", 800) + "end",
	} {
		d.delivers(text, text)
	}
	// A CLI may join an accent to its letter, and its own channel takes the marks that are not typed.
	const marked = "Rename re\u0301sume\u0301.md in \u202aC:\\Users\u202c, or a\u200bso\u00adft \u304b\u3099 ❤\ufe0f, ⚠\ufe0f ok"
	d.delivers(marked, marked, session.Visible(marked), norm.NFC.String(session.Visible(marked)))
	d.delivers("short", "short") // they leave nothing behind in the box

	d.refuses("a command of its own", "queue", "/quit")
	d.refuses("a command of its own", "queue", " !touch x")
}

// steps returns a task with a list of n short lines, and a last paragraph.
func steps(n int) string {
	var task strings.Builder
	fmt.Fprintf(&task, "Do these %d:\n", n)
	for i := range n {
		fmt.Fprintf(&task, "- step %d\n", i)
	}
	return task.String() + "\nThanks"
}

// delivers queues text, and waits until the model has answered one of its forms.
func (d *desk) delivers(text string, forms ...string) {
	sent := time.Now()
	d.says("Sent", "queue", "--", text)
	d.await(func(*deck.Status) string {
		for _, form := range forms {
			if d.rig.Model.Heard(form) == 1 {
				return ""
			}
		}
		return fmt.Sprintf("the model has not heard %+.80q once", text)
	})
	// Our follower may still show the last turn's end.
	d.until("done again", func(x *session.Session) bool { return x.State == session.Done && x.Since.After(sent) })
}
