package claude

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/session"
	"agentdeck/core/subpath"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// History implements [provider.Historian].
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	read := func(path string) session.Past { return readPast(ctx, path) }
	return provider.Archive{Root: a.Home, Pattern: "projects/*/*.jsonl", ID: transcriptID, Read: read}.Search(ctx, q)
}

func transcriptID(path string) string { return strings.TrimSuffix(filepath.Base(path), ".jsonl") }

func readPast(ctx context.Context, path string) (p session.Past) {
	var n names
	var f folders
	for line := range provider.HeadAndTail(path) {
		r := parse(line)
		n.record(&r)
		switch {
		case r.kind == "relocated":
			f.move(r.Get("relocatedCwd").Text())
		case (r.kind == "user" || r.kind == "assistant") && r.Get("isSidechain") != "true":
			p.ID = transcriptID(path)
			p.Headless = r.Get("entrypoint").Text() == "sdk-cli"
			f.follow(r.cwd)
		}
	}
	p.Dir = f.current
	unprovedName := n.copied && n.custom != n.typed && !copyName().MatchString(n.custom)
	if unprovedName { // the command that proves it may lie between the ends
		var whole transcript
		file := tail.File{Path: path}
		if err := file.Read(ctx, &whole); err == nil {
			n = whole.names
		}
	}
	p.Title = n.title(&status{}, "")
	return p
}

// folders is where a conversation has run.
type folders struct {
	current string
	earlier []string
}

// move notes that the conversation runs in dir from now on, as after /cd.
func (f *folders) move(dir string) {
	if dir != "" && dir != f.current {
		f.earlier = append(f.earlier, f.current)
		f.current = strings.Clone(dir)
	}
}

// follow takes a record's folder, which is that of the agent's shell. Only
// one outside the current folder shows that the conversation was resumed elsewhere.
func (f *folders) follow(cwd string) {
	holds := func(dir string) bool { return dir != "" && subpath.Within(cwd, dir) }
	if holds(f.current) {
		return
	}
	i := slices.IndexFunc(f.earlier, holds)
	if i >= 0 {
		cwd = f.earlier[i]
	}
	f.move(cwd)
}
