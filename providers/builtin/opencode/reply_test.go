package opencode

import (
	"fmt"
	"testing"

	"agentdeck/providers/provider"
)

func TestAReplyIsNeverAnotherTurnsOrAPartOfOne(t *testing.T) {
	f := newFixture(t)
	q := provider.Question{Mark: "MARK", Asked: f.Now}
	write := func(message, part string) {
		f.reply = f.message(message)
		f.exec(`INSERT INTO part VALUES (?1 || '-', ?1 || ?2, ?1, ?3)`, f.reply, f.id, part)
	}
	says := func(role, text string) {
		write(fmt.Sprintf(`{"role":%q}`, role), fmt.Sprintf(`{"type":"text","text":%q}`, text))
	}
	want := func(want provider.Reply) {
		t.Helper()
		if got, err := f.w.Reply(t.Context(), f.w.agent, q); got != want || err != nil {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	}
	f.create("other", nil, "Another's")
	says("user", "old")
	says("assistant", "stale MARK")
	want(provider.Reply{})

	f.create("own", nil, "Ours")
	says("user", "MARK")
	says("assistant", "half")
	f.end(abort)
	want(provider.Reply{Found: true})
	says("assistant", "let me look")
	f.end(toolCalls)
	f.exec(`INSERT INTO part VALUES (?1 || '-tool', ?1 || ?2, ?1, '{"type":"tool"}')`, f.reply, f.id)
	want(provider.Reply{Found: true})
	write(`{"role":"assistant","summary":true}`, `{"type":"text","text":"a summary"}`)
	f.end(stop)
	write(`{"role":"user"}`, `{"type":"text","text":"go on","synthetic":true}`)
	want(provider.Reply{Found: true})
	says("assistant", "answer")
	want(provider.Reply{Found: true})
	f.end(stop)
	want(provider.Reply{Found: true, Text: "answer"})
	says("user", "next")
	says("assistant", "other")
	f.end(stop)
	want(provider.Reply{Found: true, Text: "answer", Over: true})
}
