package mail

import (
	"testing"

	"agentdeck/core/session"
)

func TestEachChangeIsCounted(t *testing.T) {
	f := newFixture(t)
	var persons, first int
	f.Counted = func(box session.Mailbox, sessions map[session.Key]int) {
		persons, first = box.Unread, sessions[f.keys["a-1"]]
	}
	want := func(wantPersons, wantFirst int) {
		t.Helper()
		if persons != wantPersons || first != wantFirst {
			t.Errorf("the person has %d and a-1 has %d, want %d and %d", persons, first, wantPersons, wantFirst)
		}
	}
	f.send(two, Human, "look \x1b[2Jhere")
	f.send(two, "a-1", "hello")
	want(1, 1)
	f.Alive = func(session.Key) bool { return false }
	f.ReturnUnread()
	want(2, 0)

	messages, err := f.ReadAsPerson()
	if err != nil || len(messages) != 2 || messages[0].Text != session.PrintableLines("look \x1b[2Jhere") {
		t.Fatalf("read %+v, %v", messages, err)
	}
	if err := f.Discard(person, messages[0].ID); err != nil {
		t.Fatal(err)
	}
	want(1, 0)
}
