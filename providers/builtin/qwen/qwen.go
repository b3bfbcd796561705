// Package qwen follows Qwen Code. It began as a fork of Gemini CLI, but its files no longer agree with
// that one's: it lists each process with its conversation, and logs every request and tool call.
package qwen

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the rules
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ rules *rules.Set }

// New returns the provider for Qwen Code.
func New() provider.Provider { return cli{rules: rules.MustParse(ruleFile)} }

func (c cli) Rules() *rules.Set { return c.rules }

// projects returns the folder that has one for each project.
func projects(a provider.Agent) string { return filepath.Join(runtimeDir(a), "projects") }

func runtimeDir(a provider.Agent) string {
	moved := a.Env["QWEN_RUNTIME_DIR"]
	if below, ok := strings.CutPrefix(moved, "~/"); ok {
		moved = filepath.Join(a.Env["HOME"], below)
	}
	switch {
	case moved == "":
		return a.Home
	case !filepath.IsAbs(moved):
		moved = filepath.Join(a.Dir, moved)
	}
	return proc.HostPath(a.PID, moved)
}

// Qwen Code puts a hyphen for each UTF-16 unit of a folder's path that is no letter or digit of ASCII.
var (
	twoUnits = lazy.Regexp(`[\x{10000}-\x{10FFFF}]`)
	oneUnit  = lazy.Regexp(`[^a-zA-Z0-9]`)
)

func transcriptPath(a provider.Agent, dir, id string) string {
	project := oneUnit().ReplaceAllString(twoUnits().ReplaceAllString(spelled(dir), "--"), "-")
	return filepath.Join(projects(a), project, "chats", filepath.Base(id)+".jsonl")
}

// promptListPath returns the file from which the Up key recalls a folder's prompts.
func promptListPath(a provider.Agent, dir string) string {
	return filepath.Join(runtimeDir(a), "tmp", fmt.Sprintf("%x", sha256.Sum256([]byte(spelled(dir)))), "logs.json")
}

// spelled returns a folder's path as Qwen Code has it before it makes a name of it.
func spelled(dir string) string {
	if runtime.GOOS == "windows" {
		return strings.ToLower(dir)
	}
	return dir
}

// History implements [provider.Historian].
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	id := func(path string) string { return strings.TrimSuffix(filepath.Base(path), ".jsonl") }
	read := func(path string) session.Past {
		var t transcript
		for line := range provider.HeadAndTail(path) {
			t.Record(line)
		}
		return session.Past{ID: t.id, Dir: t.dir, Title: t.title()}
	}
	return provider.Archive{Root: projects(a), Pattern: "*/chats/*.jsonl", ID: id, Read: read}.Search(ctx, q)
}

// Explain implements [provider.Explainer].
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	var t transcript
	file := tail.File{Path: path}
	err := file.Read(ctx, &t)
	facts := t.facts()
	facts.Skipped = file.Skipped
	return t.turn.Final(turn.Context{Step: t.step()}), facts, err
}

// Reply implements [provider.Replier].
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	paths, _ := filepath.Glob(filepath.Join(projects(a), "*", "chats", filepath.Base(q.Conversation)+".jsonl")) // an odd id finds nothing
	return q.Search(ctx, foldReply, paths...)
}

func foldReply(x *provider.Exchange, r gjson.Result) {
	parts := r.Get("message.parts")
	switch r.Get("type").Str {
	case "user":
		if r.Get("subtype").Str == "" {
			x.Prompt(parts.Raw)
		}
	case "assistant":
		for _, part := range parts.ForEach {
			if !part.Get("thought").Bool() {
				x.Say(r.Get("uuid").Str, part.Get("text").Str)
			}
		}
		if !r.Get("usageMetadata").Exists() || parts.Get("#(functionCall)").Exists() {
			x.Discard()
		}
	}
}

// ImmediateTools implements [provider.Immediate].
func (cli) ImmediateTools() []string { return []string{"run_shell_command", "edit", "write_file"} }
