package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

// fixture is one watched process, and the chat that it writes.
type fixture struct {
	*watchtest.Rig
	w        *watcher
	folder   *folder
	id, name string // of the chat, and of its file below the home
	first    string // the id that its inputs are logged under
}

// folder is what the processes in one working folder share.
type folder struct {
	gemini    *gemini
	inputs    []string
	chats     int
	processes int64
}

// newFixture returns a process that has opened its first chat.
func newFixture(t *testing.T) *fixture {
	f := &fixture{Rig: watchtest.New(t), folder: &folder{gemini: New().(*gemini)}}
	f.Write("projects.json", `{"projects":{"/src/other":"other","/src/shop.v2":"shop"}}`)
	f.start()
	f.open()
	return f
}

func (f *fixture) start(args ...string) {
	f.folder.processes++
	f.w = f.folder.gemini.newWatcher(provider.Agent{
		Key: session.Key{PID: -1, Start: f.folder.processes}, Started: f.Tick(), Dir: "/src/shop.v2", Home: f.Home, Args: append([]string{"gemini"}, args...),
	}, f.Post)
	f.Drive(f.w.look)
}

// another starts a second process in the folder, which has opened nothing yet.
func (f *fixture) another(args ...string) *fixture {
	g := &fixture{Rig: &watchtest.Rig{T: f.T, Home: f.Home, Now: f.Now}, folder: f.folder}
	g.start(args...)
	return g
}

func (f *fixture) open() {
	f.Pass(2 * time.Second)
	f.folder.chats++
	f.id = fmt.Sprintf("%08d-0000-4000-8000-000000000000", f.folder.chats)
	f.name = "tmp/shop/chats/session-" + f.Now.UTC().Format("2006-01-02T15-04-") + f.id[:8] + ".jsonl"
	if f.first == "" {
		f.first = f.id
	}
	f.write(`{"sessionId":"`+f.id+`","startTime":"$T","kind":"main"}`, user("<session_context>\nZEBRA"))
}

// resume takes up the chat of another process.
func (f *fixture) resume(other *fixture) {
	f.Pass(2 * time.Second)
	f.id, f.name = other.id, other.name
	f.write(`{"$set":{"sessionId":"`+f.id+`"}}`, `{"$patch":{"removeIds":[]}}`, touched)
}

func (f *fixture) write(records ...string) {
	f.Append(f.name, records...)
	f.Must(os.Chtimes(filepath.Join(f.Home, f.name), f.Now, f.Now))
}

// enter logs a line of input.
func (f *fixture) enter(line string) {
	f.folder.inputs = append(f.folder.inputs, watchtest.Stamp(fmt.Sprintf(
		"  {\n    \"sessionId\": %q,\n    \"messageId\": 1,\n    \"message\": %q,\n    \"timestamp\": \"$T\"\n  }", f.first, line), f.Tick()))
	f.Write("tmp/shop/logs.json", "[\n"+strings.Join(f.folder.inputs, ",\n")+"\n]")
}

// say is a whole turn.
func (f *fixture) say() { f.write(prompt, answer(f.Tick().String())) }

func (f *fixture) title(title string) { f.Title = title }

const (
	working   = "✦  Working… (shop)"
	ready     = "◇  Ready (shop)"
	touched   = `{"$set":{"lastUpdated":"$T"}}`
	prompt    = `{"id":"u","timestamp":"$T","type":"user","content":[{"text":"ZEBRA"}]}`
	results   = `{"id":"r","timestamp":"$T","type":"user","content":[{"functionResponse":{"name":"replace","response":"ZEBRA"}}]}`
	cancelled = `{"id":"i","timestamp":"$T","type":"info","content":"Request cancelled."}`
	apiError  = `{"id":"e","timestamp":"$T","type":"error","content":"[API Error: ZEBRA]"}`
	advice    = `{"id":"i","timestamp":"$T","type":"info","content":"This request failed."}`
	edited    = `{"filePath":"/src/a","fileDiff":"ZEBRA","diffStat":{"model_added_lines":2,"model_removed_lines":1,"user_added_lines":7}}`
)

func user(text string) string {
	return fmt.Sprintf(`{"id":"u","timestamp":"$T","type":"user","content":[{"text":%q}]}`, text)
}

func answer(id string, calls ...string) string {
	return fmt.Sprintf(`{"id":%q,"timestamp":"$T","type":"gemini","content":"ZEBRA",`+
		`"tokens":{"input":1000,"output":40,"cached":200,"thoughts":10,"tool":0},"model":"flash","toolCalls":[%s]}`, id, strings.Join(calls, ","))
}

func toolCall(id, name, status, display string) string {
	return fmt.Sprintf(`{"id":%q,"name":%q,"args":{"command":"ZEBRA"},"status":%q,"resultDisplay":%s}`, id, name, status, display)
}

func scheduled(name string) string { return toolCall(name, name, "scheduled", "null") }
