package protocol

import (
	"encoding/json"
	"testing"
	"time"

	"agentdeck/core/session"
)

func decodeIntent(text string) (session.Intent, error) {
	sent, err := Do.Decode(json.RawMessage(text))
	if err != nil {
		return session.Intent{}, err
	}
	return sent.Domain()
}

func TestTheReleasedTextIsDecodedForEachOperation(t *testing.T) {
	for text, want := range map[string]session.Intent{
		`{"op":"queue","target":"a-1","text":"15m"}`:    {Op: session.OpQueue, Target: "a-1", Prompt: "15m"},
		`{"op":"rename","target":"a-1","text":"a=b"}`:   {Op: session.OpRename, Target: "a-1", Title: "a=b"},
		`{"op":"snooze","target":"a-1","text":"15m0s"}`: {Op: session.OpSnooze, Target: "a-1", Duration: 15 * time.Minute},
		`{"op":"pause","text":"0s"}`:                    {Op: session.OpPause},
		`{"op":"pause","text":"tomorrow"}`:              {Op: session.OpPause, UntilTomorrow: true},
		`{"op":"prefer","text":"hotkey=\"ctrl+=\""}`:    session.Prefer("hotkey", "ctrl+="),
		`{"op":"move","target":"a-1","to":"a-2"}`:       {Op: session.OpMove, Target: "a-1", To: "a-2"},
		`{"op":"focus","target":"a-1","afar":true}`:     {Op: session.OpFocus, Target: "a-1", Afar: true},
		`{"op":"new","launch":{"starter":"a"}}`:         {Op: session.OpNew, Launch: session.Launch{Starter: "a"}},
	} {
		if got, err := decodeIntent(text); err != nil || got != want {
			t.Errorf("%s is read as %+v, %v", text, got, err)
		}
		if sent, err := json.Marshal(IntentOf(want)); err != nil || string(sent) != text {
			t.Errorf("%+v is sent as %s, %v", want, sent, err)
		}
	}
}

func TestATimeThatIsNoneIsRefused(t *testing.T) {
	for _, text := range []string{`{"op":"snooze"}`, `{"op":"snooze","text":"tomorrow"}`, `{"op":"pause","text":"soon"}`, `{"op":"pause","text":"-1h"}`} {
		if in, err := decodeIntent(text); err == nil {
			t.Errorf("%s is read as %+v", text, in)
		}
	}
}

func FuzzNoPauseEndsInThePast(f *testing.F) {
	f.Add("15m")
	f.Add(tomorrow)
	f.Fuzz(func(t *testing.T, text string) {
		if in, err := (Intent{Op: session.OpPause, Text: text}).Domain(); err == nil && in.Duration < 0 {
			t.Errorf("a pause of %q lasts %v", text, in.Duration)
		}
	})
}
