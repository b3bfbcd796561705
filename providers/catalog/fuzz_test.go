package catalog

import (
	"strings"
	"testing"
)

func FuzzScreensTitlesAndCommandLines(f *testing.F) {
	f.Add("──────────\n❯ 修复\n──────────\n  esc to interrupt", "node /a/.b-wrapped.js --c")
	c := Builtin()
	f.Fuzz(func(t *testing.T, screen, line string) {
		for _, k := range c.clis {
			k.Process.Match(strings.Split(line, " "))
			k.ReadTitle(line)
			k.ReadScreen(screen)
			if k.Prompt == nil {
				continue
			}
			if in, found := k.Prompt.Read(screen, screen); found && (in.Row > strings.Count(screen, "\n") || in.Empty && in.Holds(line)) {
				t.Errorf("%s finds the box %+v", k.Name, in)
			}
		}
	})
}
