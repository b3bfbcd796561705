package providertest

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/providertest/mockmodel"
)

// Headless sets a real CLI up to run with no terminal against the rig's model. It
// returns the variables that a caller needs besides the rig's. The CLI's user has
// allowed nothing but cat, so that whatever else runs was allowed by AgentDeck.
func (r *Rig) Headless(cli *CLI) (env []string) {
	r.T.Helper()
	r.installed(cli)
	env, _ = cli.Configure(r, Options{Dir: r.Dir})
	if cli.Provider == "gemini" {
		r.Write(".gemini/policies/rig.toml", []byte(`rule = [{toolName = "run_shell_command", commandPrefix = "cat", decision = "allow", priority = 100}]`))
		env = append(env, "GEMINI_MODEL=gemini-3.8-flash") // or it counts its router's requests, which are in no ledger
	}
	return env
}

// HeadlessStandIn puts a program in the rig's PATH that passes for a headless
// Claude Code, and returns that provider's name. Its task is a script, of a step a line:
//
//	say TEXT      a reply of 1000 tokens in (200 cached) and 50 out; the last is the answer
//	tool NAME     such a reply that starts a tool, which runs until the next reply
//	refuse NAME   such a reply whose tool is refused
//	print TEXT    a line as it is
//	sh COMMAND    a shell command, which shares the output and the arguments: "sh setsid sleep 600 & echo $! >pid"
//	wait FILE     until the file exists
//	hang          until it is killed
//	fail WHY      an API failure, with exit status 0
//	exit N        that status, with no result
//
// Any other line is said. At the script's end it succeeds, at a cost of $0.25.
func (r *Rig) HeadlessStandIn() (provider string) {
	r.T.Helper()
	self, err := os.Executable()
	r.Must(err)
	r.Must(os.Symlink(self, r.path("bin", "claude")))
	return "claude"
}

func isHeadlessStandIn() bool {
	return filepath.Base(os.Args[0]) == "claude" && slices.Contains(os.Args, "--print")
}

// actor is the headless stand-in's own side.
type actor struct {
	replies int
	tool    string // the id of the open call
}

func act() (status int, err error) {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return 1, err
	}
	var a actor
	emit(`{"type":"system","subtype":"init","model":"stand-in"}`)
	for line := range strings.Lines(gjson.GetBytes(input, "message.content").Str) {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "fail":
			emit(`{"type":"result","subtype":"success","is_error":true,"result":%s}`, rest)
			return 0, nil
		case "exit":
			return strconv.Atoi(rest)
		default:
			if err := a.step(verb, rest); err != nil {
				return 1, err
			}
		}
	}
	emit(`{"type":"result","subtype":"success","is_error":false,"total_cost_usd":0.25}`)
	return 0, nil
}

func (a *actor) step(verb, rest string) error {
	switch verb {
	case "say":
		a.say(rest)
	case "tool", "refuse":
		id := fmt.Sprint("toolu_", a.replies)
		a.reply(`{"type":"tool_use","id":%s,"name":%s,"input":{"command":%s}}`, id, rest, mockmodel.Marker)
		a.tool = id
		if verb == "refuse" {
			emit(`{"type":"system","subtype":"permission_denied","tool_use_id":%s}`, id)
		}
	case "print":
		fmt.Println(rest)
	case "sh":
		cmd := exec.Command("/bin/sh", append([]string{"-c", rest}, os.Args...)...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		return cmd.Run()
	case "wait", "hang":
		for _, err := os.Stat(rest); err != nil; _, err = os.Stat(rest) {
			time.Sleep(50 * time.Millisecond)
		}
	default:
		a.say(strings.TrimSpace(verb + " " + rest))
	}
	return nil
}

func (a *actor) say(text string) { a.reply(`{"type":"text","text":%s}`, text) }

func (a *actor) reply(block string, values ...any) {
	if a.tool != "" {
		emit(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%s}]}}`, a.tool)
	}
	a.replies++
	a.tool = ""
	emit(`{"type":"assistant","message":{"id":%s,"model":"stand-in","content":[%s],
		"usage":{"input_tokens":800,"cache_read_input_tokens":200,"output_tokens":1}}}`, fmt.Sprint("msg_", a.replies), mockmodel.JSON(block, values...))
	emit(`{"type":"stream_event","event":{"type":"message_delta","usage":{"output_tokens":50}}}`)
}

func emit(template string, values ...any) { fmt.Printf("%s\n", mockmodel.JSON(template, values...)) }
