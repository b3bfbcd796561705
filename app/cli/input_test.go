package cli

import (
	"fmt"
	"strings"
	"testing"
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
