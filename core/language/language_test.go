package language

import (
	"errors"
	"fmt"
	"testing"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
)

func TestTheChoiceWinsOverTheSystem(t *testing.T) {
	for _, test := range []struct {
		choice, system string
		want           Language
	}{
		{choice: "auto", system: "zh_CN.UTF-8", want: Chinese},
		{choice: "auto", system: "zh-Hant-TW", want: Chinese},
		{choice: "auto", system: "zha", want: English},
		{choice: "auto", system: "de_DE", want: English},
		{choice: "auto", want: English},
		{choice: "en", system: "zh", want: English},
		{choice: "zh", system: "en", want: Chinese},
		{want: English},
	} {
		if got := Of(prefs.Prefs{Language: test.choice, SystemLanguage: test.system}); got != test.want {
			t.Errorf("%+v gives %s", test, got)
		}
	}
}

func TestCausesAreTranslatedAndOtherWordsKept(t *testing.T) {
	offline := message.New(message.HostOffline, "{host} is offline", "{cause}")
	err := errors.Join(offline, errors.New("disk full"))
	if got, want := Chinese.Tr("not listed: {cause}", err), "not listed: {cause} 已离线\ndisk full"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := English.Error(err); got != err.Error() {
		t.Errorf("got %q, want %q", got, err)
	}
	if got := Chinese.Error(nil); got != "" {
		t.Errorf("no error reads %q", got)
	}
}

func TestAPhraseAndAWrappedCodeAreTranslated(t *testing.T) {
	if got := Chinese.Error(message.Plain("Open a new terminal.")); got != Chinese.Phrase("Open a new terminal.") || got[0] == 'O' {
		t.Errorf("a phrase reads %q", got)
	}
	wrapped := fmt.Errorf("ssh: %w", message.New(message.HostOffline, "{host} is offline", "build"))
	if got, want := Chinese.Error(wrapped), "ssh: build 已离线"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
