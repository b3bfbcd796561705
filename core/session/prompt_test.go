package session_test

import (
	"encoding/json"
	"strings"
	"testing"

	"agentdeck/core/session"
)

func TestEveryKindOfLineEndIsALineBreak(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029"} {
		got, err := session.CleanPrompt("\ufeff# Task" + end + "Do it" + end)
		if got != "# Task\nDo it" || err != nil {
			t.Errorf("with %q, got %q: %v", end, got, err)
		}
	}
}

func TestColoursAreDroppedAndLeaveNoEscape(t *testing.T) {
	if got, err := session.CleanPrompt("\x1b[1;31mFAIL\x1b[m x"); got != "FAIL x" || err != nil {
		t.Errorf("got %q: %v", got, err)
	}
	if got, err := session.CleanPrompt("\x1b\x1b[m[201~"); err == nil {
		t.Errorf("got %q", got)
	}
}

func TestAPromptThatShowsNothingIsEmpty(t *testing.T) {
	if _, err := session.CleanPrompt("\u200b \u202a\n\ufeff"); err == nil || !strings.Contains(err.Error(), "empty") {
		t.Errorf("got %v", err)
	}
}

func TestVisibleDropsMarksAndKeepsWordsAndEmoji(t *testing.T) {
	const dropped = "\u200e \u202aC:\\x\u202c a\u200bb so\u00adft é\u200d e\ufe0f\U000E0041\u3164 ⚠\ufe0f"
	if got := session.Visible(dropped); got != `C:\x ab soft é e ⚠` {
		t.Errorf("got %+q", got)
	}
	for _, kept := range []string{
		"re\u0301sume\u0301", "👨\u200d👩", "葛\U000E0100", "می\u200cخواهم", "a\u00a0b",
		"\U0001F3F4\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
	} {
		if got := session.Visible(kept); got != kept {
			t.Errorf("%+q became %+q", kept, got)
		}
	}
}

func TestPrintableJSONHasTheSameValueAndNoControl(t *testing.T) {
	const path = "/a\x1b\x7f\u009b\u202e 修"
	data, err := json.Marshal(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := session.PrintableJSON(data); got != `"/a\u001b\u007f\u009b\u202e 修"` {
		t.Errorf("got %s", got)
	}
}

func TestColouredOutputOfCommonProgramsIsText(t *testing.T) {
	for program, output := range map[string]string{
		"grep, gcc": "\x1b[01;31m\x1b[KFAIL\x1b[m\x1b[K x",
		"tput":      "\x1b[31mFAIL\x1b(B\x1b[m x",
		"ls":        "\x1b]8;;file:///a\aFAIL\x1b]8;;\a x",
		"cargo":     "\x1b]8;;https://a/b\x1b\\FAIL\x1b]8;;\x1b\\ x",
	} {
		if got, err := session.CleanPrompt(output); got != "FAIL x" || err != nil {
			t.Errorf("%s: got %q: %v", program, got, err)
		}
	}
}
