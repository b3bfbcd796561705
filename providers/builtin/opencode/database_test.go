package opencode

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"agentdeck/core/session"
)

func TestNumbersAreOpenCodesOwn(t *testing.T) {
	f := inTurn(t)
	f.end(toolCalls)
	f.step()
	f.WantReplies(1)
	if got := f.Facts; *got.CostUSD != 0.25 || got.Model != "gpt" || got.Title != "fix login" || *got.Context != (session.Context{Used: 1060}) {
		t.Errorf("got %+v", got)
	}
}

func TestModelWithNoPriceHasNoCost(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.exec(`UPDATE session SET cost = 0`)
	if f.WantReplies(1); f.Facts.CostUSD != nil {
		t.Error("it has a cost")
	}
}

func TestEachStructuredEditCountsOnce(t *testing.T) {
	f := inTurn(t)
	edit := func(name, status, more string) *session.Changes {
		f.tool(name, status, more)
		f.LookOnce()
		f.end(toolCalls)
		f.LookOnce()
		f.step()
		f.Look()
		return f.Facts.Changes
	}
	edit("write", "completed", `,"input":{"content":"ZEBRA\n2"},"metadata":{"filepath":"/shop/a","exists":false}`)
	edit("edit", "completed", `,"metadata":{"filediff":{"file":"/shop/a","additions":3,"deletions":1}}`)
	edit("edit", "error", `,"metadata":{"filediff":{"file":"/shop/refused","additions":9,"deletions":9}}`)
	c := edit("apply_patch", "completed", `,"metadata":{"files":[{"filePath":"/shop/b","additions":1,"deletions":1,"patch":"ZEBRA"}]}`)
	if !slices.Equal(c.Paths, []string{filepath.FromSlash("/shop/a"), filepath.FromSlash("/shop/b")}) || *c.Added != 6 || *c.Removed != 2 {
		t.Errorf("got %+v", c)
	}
	if c = edit("write", "completed", `,"input":{"content":"1"},"metadata":{"filepath":"/shop/a","exists":true}`); c.Removed != nil {
		t.Errorf("an overwrite removed a known number of lines: %d", *c.Removed)
	}
}

func TestReadingCreatesAndChangesNoFile(t *testing.T) {
	f := inTurn(t)
	files := func(dir string) map[string]string {
		all := map[string]string{}
		names, _ := filepath.Glob(filepath.Join(dir, "opencode.db*"))
		for _, name := range names {
			data, err := os.ReadFile(name)
			f.Must(err)
			all[filepath.Base(name)] = string(data)
		}
		return all
	}
	// A copy has a log that no connection of this process shares.
	odd := "my ?#% 家"
	if runtime.GOOS == "windows" { // where no name has a question mark
		odd = "my #% 家"
	}
	copied := filepath.Join(t.TempDir(), odd)
	f.Must(os.Mkdir(copied, 0o700))
	for name, data := range files(f.Home) {
		f.Must(os.WriteFile(filepath.Join(copied, name), []byte(data), 0o600))
	}
	f.Must(f.db.Close())
	for dir, want := range map[string]int{copied: 1, f.Home: 1, t.TempDir(): 0} {
		before, c := files(dir), conversation{id: "one", counted: map[string]millis{}}
		err := read(t.Context(), filepath.Join(dir, "opencode.db"), c.read)
		if len(c.threads) != want || !maps.Equal(before, files(dir)) {
			t.Errorf("%d files became %d, or changed; read %d threads: %v", len(before), len(files(dir)), len(c.threads), err)
		}
	}
}
