package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestTextThatStartsWithADashIsToldHowToPass(t *testing.T) {
	for _, command := range []string{"queue a-1", "ask-agent a-1", "mail send a-1", "fan 2 --agent p"} {
		for _, text := range []string{"- fix this\n- and that", "---\ntitle: a\n---"} {
			err := Run(t.Context(), append(strings.Fields(command), text))
			if !strings.Contains(fmt.Sprint(err), "put -- before") {
				t.Errorf("%s %q: %v", command, text, err)
			}
		}
	}
}

func TestAByteOrderMarkIsDroppedFromAnArgumentAndFromInput(t *testing.T) {
	for arg, input := range map[string]string{"\ufeff修复": "", "-": "\ufeff修复", "修复": "unread"} {
		cmd := new(cobra.Command)
		cmd.SetContext(t.Context())
		cmd.SetIn(strings.NewReader(input))
		got, err := readArgument(cmd, arg, "text")
		if got != "修复" || err != nil {
			t.Errorf("the argument %q and the input %q gave %q, %v", arg, input, got, err)
		}
	}
}
