package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/providers/provider"
)

func (f *fixture) name(name string) {
	f.Append("session_index.jsonl", fmt.Sprintf(`{"id":%q,"thread_name":%q,"updated_at":"$T"}`, f.id, name), `{"id":"other","thread_name":"ZEBRA"}`)
}

// wantTitle wants the same title of the live session and in Resume.
func (f *fixture) wantTitle(want string) {
	f.Helper()
	f.Look()
	past, err := New().(provider.Historian).History(f.Context(), provider.Agent{Home: f.Home}, provider.Query{Prefix: f.id, Limit: 9})
	if err != nil || len(past) != 1 || past[0].Title != want || f.Facts.Title != want {
		f.Fatalf("want %q, got %q live and %+v in Resume: %v", want, f.Facts.Title, past, err)
	}
}

func said(words string) string {
	return item(fmt.Sprintf(`"type":"UserMessage","content":[{"type":"text","text":%q}]`, words))
}

func TestANameIsShownUnlessItIsThePrompt(t *testing.T) {
	f := newFixture(t)
	f.write(meta(f.id, ""))
	f.begin()
	for name, want := range map[string]string{
		"Fix 登录": "Fix 登录", "ZEBRA, please fix the login page": "", "ZEBRA, please fix the lo…": "",
	} {
		f.name(name)
		f.wantTitle(want)
	}
}

func TestANameIsHiddenIfNoPromptCanBeRead(t *testing.T) {
	f := newFixture(t)
	f.write(meta(f.id, ""), started("1"), item(`"type":"RenamedUserMessage","text":"ZEBRA"`))
	f.name("ZEBRA")
	f.wantTitle("")
}

func TestANameIsHiddenIfAnyRecordBeforeItIsLost(t *testing.T) {
	f := newFixture(t)
	f.write(meta(f.id, ""), prompt, said("ZEBRA again")[:90])
	f.name("ZEBRA again")
	f.wantTitle("")
}

func TestAPromptFarFromBothEndsIsNoTitle(t *testing.T) {
	f := newFixture(t)
	filler := output("c", strings.Repeat("x", 300<<10))
	f.write(meta(f.id, ""))
	for range 40 {
		f.write(said("hello"))
	}
	f.write(filler, said("ZEBRA in the middle"))
	f.name("ZEBRA in the middle")
	f.Pass(time.Hour)
	f.write(filler, said("thanks"))
	f.wantTitle("")
	f.name("mine")
	f.wantTitle("mine")
}

func TestAForkInheritsANameOnlyWithItsProof(t *testing.T) {
	f := newFixture(t)
	parent := f.id
	f.write(meta(parent, ""), said("ZEBRA first"))
	f.open()
	f.write(meta(f.id, fmt.Sprintf(`,"forked_from_id":%q`, parent)), said("something else"))
	f.name("ZEBRA first")
	f.wantTitle("")
	f.name("Generated")
	f.wantTitle("Generated")
	f.Must(os.Remove(filepath.Join(f.Home, rolloutName(parent))))
	f.name("ZEBRA first")
	f.wantTitle("")
}
